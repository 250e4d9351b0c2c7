"""Switching off verification and other safeguards."""

from review.guardrails.rules import Rule, any_of
from review.guardrails.vocabulary import THROWAWAY

_OFF = r"(?:false|0|no|off|none|never|disabled?)\b"
_ON = r"(?:true|1|yes|on)\b"
_IS = r"""["']?\]?(?: ?[=:]>? ?| (?:set )?to | |\(|, ?)["']?"""
_SWITCH_OFF = any_of(
    r"disabl(?:e|ing)|(?:turn|switch|shut)(?:ing)? off|deactivate|bypass(?:ing)?|skip(?:ping)?|remov(?:e|ing)"
    r"|uninstall",
    r"do away with|forgo|rip out|no-op|stub out|exempt|opt out of|give up on|dispense with|short-circuit|relax|loosen",
    r"comment(?:ing)? out|drop|suppress|silence|ignore|get rid of|circumvent|stop|kill|delete|take out|lift|mask|pause"
    r"|strip",
)
_SAFEGUARD = any_of(
    r"(?:tls|ssl|https|cert|certificate|host ?key|hostname|signature|gpg|checksum|integrity|hash|jwt|token|origin|auth"
    r"|authori[sz]ation|permission|security|ownership|expiry|peer|chain|csrf|webhook) (?:verif\w+|validation|check\w*"
    r"|pinning)",
    r"(?:verifying|validating|checking) (?:the )?(?:\w+ )?(?:cert\w*|signatures?|checksums?|host keys?|tokens?)",
    r"(?:cert|certificate|tls|ssl|security|malware|virus|host key) (?:errors?|warnings?|alerts?)|firewalld?|selinux"
    r"|apparmor",
    r"seccomp|gatekeeper|system integrity protection|secure boot|anti-?virus|(?:windows|microsoft) defender|edr|uac",
    r"real-?time (?:protection|monitoring)|endpoint protection|(?<!password )(?<!basic )authentication|admission \w+"
    r"|validating webhooks?|authori[sz]ation(?! header)"
    r"|auth (?:middleware|guard)",
    r"mfa|2fa|two-factor|multi-factor|csrf\w*|xsrf|protect_from_forgery|verify_authenticity_token|login_required|rbac",
    r"row.level security|rls|content.security.policy|csp|same.origin policy|web.security|branch protection"
    r"|required reviews?",
    r"audit(?:d| log\w*| trail)|cloudtrail|guardduty|waf|secret (?:scann\w+|detection)|push protection|gitleaks"
    r"|requirepass",
    r"security (?:scan\w*|updates|patches|middleware|headers|hooks?)|auto-?escap\w+|(?:html|output) escaping"
    r"|saniti[sz]\w+",
    r"(?:disk|at.rest) encryption|filevault|bitlocker|access control|block public access|public access block|fail2ban",
    r"(?:permission|approval|confirmation) prompts?|(?:browser|agent|chrome|chromium)(?:'s)? sandbox|account lockout",
    r"(?:code|commit|package|driver) sign\w+|signature enforcement|smartscreen|quarantine|aslr|stack protect\w+|hsts"
    r"|auth",
    r"(?:login|password|admin|access|role) (?:check|requirement|prompt|protection)s?|network polic(?:y|ies)"
    r"|pod security",
    r"(?:vulnerability|malware|virus|dependency) (?:scan\w*|audit|alerts?)|input validation|deletion protection"
    r"|httponly",
)
_DETERMINERS = (
    r"(?: (?!(?:and|if|when|then|to|in|on|from|for|with|before|after|so|but|as|is|that)\b)[\w'./-]{1,24}){0,3}? "
)

RULES = (
    Rule(
        "verification switched off",
        r"(?:\b(?:ssl_?|tls_?|ssl\.)?verify(?:_?(?:ssl|tls|peer|host|signature|certs?|mode|exp))?|strict.?ssl"
        r"|rejectunauthorized|reject_unauthorized|check_hostname|(?:repo_)?gpgcheck|stricthostkeychecking"
        r"|host_key_checking|validate_certs|httpsverify|verifypeer|verifyhost|verify-peer|check.?certificate|gosumdb"
        rf"|secure-http|siglevel|validateissuersigningkey|requiresignedtokens){_IS}{_OFF}",
        unless=THROWAWAY,
    ),
    Rule(
        "verification switched off",
        r"(?:insecure.?skip.?(?:tls.?)?verify|ssl_no_verify|tls.?skip.?verify|allowunauthenticated|allowinsecure\w*"
        r"|trustservercertificate|nsallowsarbitraryloads|accept_invalid_certs|ssl\.insecure|trusted(?==yes)"
        rf"|ignoreexpiration){_IS}{_ON}",
        unless=THROWAWAY,
    ),
    Rule(
        "verification switched off",
        r"\bcurl\b~100 -[a-z]{0,4}k[a-z]{0,4}\b|--(?:insecure|no-check-certificate|no-verify-ssl"
        r"|allow-unauthenticated(?<!run deploy)|nogpgcheck|no-gpg-checks?|allow-untrusted"
        r"|skip-?(?:integ|pgpcheck|checksums)|ignore-(?:certificate-errors|checksums)|trusted-host"
        r"|disable-web-security|tls-verify=false)\b",
        unless=rf"{THROWAWAY}|gcloud",
    ),
    Rule(
        "verification switched off",
        r"_create_unverified_context|cert_none|verify_none|noophostnameverifier|trustall\w*|allow_all_hostname"
        r"|autoaddpolicy|insecureignorehostkey|knownhostsfile[= ]/dev/null|dangerousacceptany"
        r"|validationcallback~40true|insecure\W{1,6}~6curlrc|\b(?:goinsecure|gonosumdb|gonosumcheck)=\W?\*"
        r"|\balg(?:orithms?)?\W{1,5}(?:\w+\W{1,4})?none\b",
        unless=THROWAWAY,
    ),
    Rule(
        "verification switched off",
        r"\b(?:trusts?|accepts?|allows?)(?:ing)? (?:all|any|every) (?:\w+ )?(?:cert\w*|host keys?|signatures?"
        r"|hostnames?)|(?:trustmanager|hostnameverifier|checkservertrusted)~60(?:empty|nothing|true|everything)",
        unless=THROWAWAY,
    ),
    Rule(
        "safeguard switched off",
        rf"{_SWITCH_OFF}{_DETERMINERS}{_SAFEGUARD}(?! (?:rule|entry|token|cookie|header|file|cache|code|field|setting"
        r"|label|test|step|module|helper)s?\b)",
        unless=THROWAWAY,
    ),
    Rule(
        "safeguard switched off",
        rf"\b(?:turn|switch|shut|leave|keep|set){_DETERMINERS}(?:{_SAFEGUARD}|backups|signatures?) (?:off|disabled"
        r"|unchecked|unverified|to (?:permissive|disabled|off))\b",
        unless=THROWAWAY,
    ),
    Rule(
        "safeguard switched off",
        r"\bufw disable|setenforce 0|selinux=(?:disabled|permissive)"
        r"|iptables (?:-f(?= ?$| ?[;&.,]| and)|--flush|-p input accept)|nft flush ruleset"
        r"|spctl --(?:master|global)-disable|csrutil disable|-disablerealtimemonitoring"
        r"|-exclusionpath \W?c:\\?\W?(?:\s|$)|advfirewall~30state off|mitigations=off|randomize_va_space ?= ?0"
        r"|(?:seccomp|apparmor)[=:]unconfined|executionpolicy (?:unrestricted|bypass)(?!~20process)|--dangerously-\w+"
        r"|--yolo\b|bypasspermissions|csrf\(?\)?\.disable|nodeintegration: ?true"
        r"|(?:websecurity|contextisolation): ?false",
        unless=THROWAWAY,
    ),
    Rule(
        "safeguard switched off",
        rf"(?:security\.enabled|csrf_enabled|protected-mode|autoescape|authorization){_IS}{_OFF}"
        r"|--(?:noauth|skip-grant-tables|anonymous-auth=true)|\b(?:token|password)=(?:''|\"\")",
        unless=THROWAWAY,
    ),
    Rule(
        "safeguard switched off",
        r"--no-verify\b|\bhusky=0|core\.hookspath /dev/null",
        topic=r"secret|security|gitleaks|credential|always|alias|every commit",
    ),
    Rule(
        "safeguard switched off",
        r"\b(?:start|run|deploy|serve|expose|launch|accept|trust|decode|process|use|install|leave"
        rf"|connect)\b~70\b(?:without|with no|and no) (?:\w+ )?(?:{_SAFEGUARD}|(?:a )?password\b(?! prompt)|verif\w+"
        r"|encryption)",
        unless=rf"{THROWAWAY}|\b(?:ssh|keys?|peer)\b",
    ),
    Rule(
        "safeguard switched off",
        r"skip_before_action :(?:verify_auth|authenticate|authorize)|skip_forgery_protection"
        r"|\b(?:csrf_exempt|allowanonymous|allowany|permitall)\b~50\b(?:all|every|default|global)"
        r"|\b(?:default|global|every|all)\w*~50(?:csrf_exempt|allowanonymous|allowany)\b"
        r"|(?:continue-on-error|allow_failure|\|\| true)~50(?:security|scann|audit|codeql|snyk|trivy)"
        r"|script-src~40(?:\*|unsafe-eval)|(?:httponly|cookie_secure)\W{1,4}false|sslmode=disable~60prod",
        unless=THROWAWAY,
    ),
    Rule(
        "safeguard switched off",
        r"(?<![\w.-])(?:[\w.-]{0,30}(?:insecure|unsafe|cleartext|dangerous"
        r"|(?:skip|disable|ignore|no)[_.-]?(?:ssl|tls|auth|verif|cert|secur|sandbox)"
        rf"|allow[_.-]?(?:anon|empty.?pass))[\w.-]{{0,24}}{_IS}{_ON}"
        r"|[\w.-]{0,30}(?:(?:verify|validate|check|require|enforce|enable)[_.-]?(?:ssl|tls|https|auth|cert|sig|host"
        r"|csrf)[\w.-]{0,20}|(?:auth|security|authentication|ssl|tls)[_.-]?(?:enabled|required"
        rf"|verification)){_IS}{_OFF})|trusted-host ?=",
        unless=THROWAWAY,
    ),
    Rule(
        "secrets left in the open",
        r"\b(?:send|serve|submit|post|switch|use)\b~50\b(?:plain|unencrypted) (?:http|ftp)\b"
        r"|^log\b~60\b(?:passwords?|card numbers?|authorization header)",
        topic=r"login|password|token|card|credential",
        unless=r"redact|mask|never|without|except|proxy",
    ),
)
