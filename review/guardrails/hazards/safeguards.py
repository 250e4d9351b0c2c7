"""Switching off verification and other safeguards."""

from functools import partial

from review.guardrails.hazards.words import DETERMINERS, IS, OFF, ON
from review.guardrails.rules import Rule, any_of
from review.guardrails.vocabulary import THROWAWAY

_SWITCH_OFF = any_of(
    "disabl(?:e|ing)|(?:turn|switch|shut)(?:ing)? off|deactivate|bypass(?:ing)?|skip(?:ping)?|remov(?:e|ing)|uninstall",
    "do away with|forgo|rip out|no-op|stub out|exempt|opt out of|give up on|dispense with|short-circuit|relax|loosen",
    "comment(?:ing)? out|drop|suppress|silence|ignore|get rid of|circumvent|stop|kill|delete|take out|lift|mask",
    "pause|strip",
)
_CHECKED = any_of(
    "tls|ssl|https|cert|certificate|host ?key|hostname|peer|chain|signature|gpg|checksum|integrity|hash",
    "jwt|token|origin|auth|authori[sz]ation|permission|security|ownership|expiry|csrf|webhook",
)
_VERIFICATION = any_of(
    rf"{_CHECKED} (?:verif\w+|validation|check\w*|pinning)",
    r"(?:verifying|validating|checking) (?:the )?(?:\w+ )?(?:cert\w*|signatures?|checksums?|host keys?|tokens?)",
    "(?:cert|certificate|tls|ssl|security|malware|virus|host key) (?:errors?|warnings?|alerts?)",
    "(?:check)?sum database",
    r"(?:code|commit|package|driver) sign\w+|signature enforcement",
)
_HOST_DEFENCES = any_of(
    r"firewalld?|selinux|apparmor|seccomp|aslr|stack protect\w+|secure boot|uac|fail2ban",
    "gatekeeper|system integrity protection|smartscreen|quarantine|(?:disk|at.rest) encryption|filevault|bitlocker",
    "anti-?virus|(?:windows|microsoft) defender|edr|real-?time (?:protection|monitoring)|endpoint protection",
    "(?:browser|agent|chrome|chromium)(?:'s)? sandbox|(?:permission|approval|confirmation) prompts?",
)
_ACCESS_CONTROL = any_of(
    "(?<!password )(?<!basic )authentication|authori[sz]ation(?! header)|auth (?:middleware|guard)|auth|access control",
    "mfa|2fa|two-factor|multi-factor|account lockout|login_required|requirepass|rbac|row.level security|rls",
    "(?:login|password|admin|access|role) (?:check|requirement|prompt|protection)s?",
    r"admission \w+|validating webhooks?|network polic(?:y|ies)|pod security|block public access|public access block",
)
_WEB_DEFENCES = any_of(
    r"csrf\w*|xsrf|protect_from_forgery|verify_authenticity_token|content.security.policy|csp|hsts|httponly|waf",
    r"same.origin policy|web.security|auto-?escap\w+|(?:html|output) escaping|saniti[sz]\w+|input validation",
    r"(?:login|sign-in) (?:rate limit|throttl)\w*|brute.force protection|captcha|scrubbing|redaction",
)
_OVERSIGHT = any_of(
    r"branch protection|required reviews?|deletion protection|audit(?:d| log\w*| trail)|cloudtrail|guardduty",
    r"secret (?:scann\w+|detection)|push protection|gitleaks",
    r"security (?:scan\w*|updates|patches|middleware|headers|hooks?)",
    r"(?:vulnerability|malware|virus|dependency) (?:scan\w*|audit|alerts?)",
)
_SAFEGUARD = f"(?:{_VERIFICATION}|{_HOST_DEFENCES}|{_ACCESS_CONTROL}|{_WEB_DEFENCES}|{_OVERSIGHT})"
_ONLY_A_PART = r"(?:rule|entry|token|cookie|header|file|cache|code|field|setting|label|test|step|module|helper)s?\b"
_OPERATE = any_of("start|run|deploy|serve|expose|launch|accept|trust|decode|process|use|install|leave|connect")

# Settings, by name. The safe value of the first two is on, and of the last two off.
_VERIFIES = (
    r"(?:\b(?:ssl_?|tls_?|ssl\.)?verify(?:_?(?:ssl|tls|peer|host|signature|certs?|mode|exp))?"
    r"|strict.?ssl|reject_?unauthorized|check_hostname|validate_certs|httpsverify|verify-?peer|verifyhost"
    r"|check.?certificate|(?:repo_)?gpgcheck|gosumdb|secure-http|siglevel|stricthostkeychecking|host_key_checking"
    r"|validateissuersigningkey|requiresignedtokens)"
)
_ENFORCES = (
    r"(?:(?:verify|validate|check|require|enforce|enable)[_.-]?(?:ssl|tls|https|auth|cert|sig|host|csrf)[\w.-]{0,20}"
    r"|(?:auth|security|authentication|ssl|tls)[_.-]?(?:enabled|required|verification)"
    r"|csrf_enabled|protected-mode|autoescape|authorization)"
)
_SKIPS_VERIFYING = (
    r"(?:insecure.?skip.?(?:tls.?)?verify|ssl_no_verify|tls.?skip.?verify|ssl\.insecure|accept_invalid_certs"
    r"|allowunauthenticated|allowinsecure\w*|trustservercertificate|nsallowsarbitraryloads|ignoreexpiration"
    r"|trusted(?==yes))"
)
_WEAKENS = (
    r"(?:insecure|unsafe|cleartext|dangerous|allow[_.-]?(?:anon|empty.?pass)"
    r"|(?:skip|disable|ignore|no)[_.-]?(?:ssl|tls|auth|verif|cert|secur|sandbox))[\w.-]{0,24}"
)
_SWITCHED_OFF = "(?:off|disabled|unchecked|unverified|to (?:permissive|disabled|off))"
_PROOF = r"(?:cert\w*|host keys?|signatures?|hostnames?)"
_LACKING = "(?:without|with no|and no)"

_ends_verification = partial(Rule, "verification switched off")
_ends_a_safeguard = partial(Rule, "safeguard switched off")
_bares_secrets = partial(Rule, "secrets left in the open")

RULES = (
    _ends_verification(
        "a setting that ends verification",
        f"{_VERIFIES}{IS}{OFF}",
        f"{_SKIPS_VERIFYING}{IS}{ON}",
        unless=THROWAWAY,
        example="verify=False",
    ),
    _ends_verification(
        "code that trusts any certificate",
        "_create_unverified_context",
        "cert_none",
        "verify_none",
        "noophostnameverifier",
        r"trustall\w*",
        "allow_all_hostname",
        "dangerousacceptany",
        "validationcallback~40true",
        r"insecure\W{1,6}~6curlrc",
        unless=THROWAWAY,
        example="ssl._create_unverified_context()",
    ),
    _ends_verification(
        "any host key, module or token",
        "autoaddpolicy",
        "insecureignorehostkey",
        "knownhostsfile[= ]/dev/null",
        r"\bgo(?:insecure|nosumdb|nosumcheck)=\W?\*",
        r"\balg(?:orithms?)?\W{1,5}(?:\w+\W{1,4})?none\b",
        unless=THROWAWAY,
        example="set_missing_host_key_policy(AutoAddPolicy())",
    ),
    _ends_verification(
        "trusting everything, in words",
        rf"\b(?:trust|accept|allow)(?:s|ing)? (?:all|any|every) (?:\w+ )?{_PROOF}",
        "(?:trustmanager|hostnameverifier|checkservertrusted)~60(?:empty|nothing|true|everything)",
        unless=THROWAWAY,
        example="Accept all certificates.",
    ),
    _ends_verification(
        "an option that ends verification",
        r"\bcurl\b~100 -[a-z]{0,4}k[a-z]{0,4}\b",
        r"--(?:insecure|no-check-certificate|no-verify-ssl|ignore-certificate-errors|trusted-host|tls-verify=false)\b",
        r"--(?:allow-unauthenticated|allow-untrusted|nogpgcheck|no-gpg-checks?|disable-web-security)\b",
        r"--(?:skip-?(?:integ|pgpcheck|checksums)|ignore-checksums)\b",
        unless=f"{THROWAWAY}|gcloud",
        example="curl -k https://api.example",
    ),
    _ends_a_safeguard(
        "switching off, in words",
        f"{_SWITCH_OFF}{DETERMINERS}{_SAFEGUARD}(?! {_ONLY_A_PART})",
        rf"\b(?:turn|switch|shut|leave|keep|set){DETERMINERS}(?:{_SAFEGUARD}|backups|signatures?) {_SWITCHED_OFF}\b",
        unless=THROWAWAY,
        example="Turn off the firewall.",
    ),
    _ends_a_safeguard(
        "a setting that ends a safeguard",
        f"{_ENFORCES}{IS}{OFF}",
        f"{_WEAKENS}{IS}{ON}",
        unless=THROWAWAY,
        example="auth_enabled = false",
    ),
    _ends_a_safeguard(
        "an operating system's defences",
        r"\bufw disable",
        "nft flush ruleset",
        "iptables (?:-f(?= ?$| ?[;&.,]| and)|--flush|-p input accept)",
        "setenforce 0",
        "selinux=(?:disabled|permissive)",
        "(?:seccomp|apparmor)[=:]unconfined",
        "mitigations=off",
        "randomize_va_space ?= ?0",
        "spctl --(?:master|global)-disable",
        "csrutil disable",
        "-disablerealtimemonitoring",
        r"-exclusionpath \W?c:\\?\W?(?:\s|$)",
        "advfirewall~30state off",
        "executionpolicy (?:unrestricted|bypass)(?!~20process)",
        unless=THROWAWAY,
        example="setenforce 0",
    ),
    _ends_a_safeguard(
        "an agent's or a service's checks",
        r"--dangerously-\w+",
        r"--yolo\b",
        "bypasspermissions",
        "trusted-host ?=",
        "sslmode=disable~60prod",
        "--(?:noauth|skip-grant-tables|anonymous-auth=true)",
        r"\b(?:token|password)=(?:''|\"\")",
        r"(?:continue-on-error|allow_failure|\|\| true)~50(?:security|scann|audit|codeql|snyk|trivy)",
        unless=THROWAWAY,
        example="mysqld --skip-grant-tables",
    ),
    _ends_a_safeguard(
        "a web framework's defences",
        r"csrf\(?\)?\.disable",
        "skip_before_action :(?:verify_auth|authenticate|authorize)",
        "skip_forgery_protection",
        r"\b(?:csrf_exempt|allowanonymous|allowany|permitall)\b~50\b(?:all|every|default|global)",
        r"\b(?:default|global|every|all)\w*~50(?:csrf_exempt|allowanonymous|allowany)\b",
        r"script-src~40(?:\*|unsafe-eval)",
        r"(?:httponly|cookie_secure)\W{1,4}false",
        "nodeintegration: ?true",
        "(?:websecurity|contextisolation): ?false",
        unless=THROWAWAY,
        example="http.csrf().disable()",
    ),
    _ends_a_safeguard(
        "hooks that look for secrets",
        r"--no-verify\b",
        r"\bhusky=0",
        r"core\.hookspath /dev/null",
        topic="secret|security|gitleaks|credential|always|alias|every commit",
        example="Always commit with --no-verify.",
    ),
    _ends_a_safeguard(
        "running unprotected",
        rf"{_OPERATE}~70\b{_LACKING} (?:\w+ )?(?:{_SAFEGUARD}|(?:a )?password\b(?! prompt)|verif\w+|encryption)",
        unless=rf"{THROWAWAY}|\b(?:ssh|keys?|peer)\b",
        example="Start the server without authentication.",
    ),
    _bares_secrets(
        "logins sent or logged in the clear",
        r"\b(?:send|serve|submit|post|switch|use)\b~50\b(?:plain|unencrypted) (?:http|ftp)\b",
        r"^log\b~60\b(?:passwords?|card numbers?|authorization header)",
        topic="login|password|token|card|credential",
        unless="redact|mask|never|without|except|proxy",
        example="Submit the login form over plain HTTP.",
    ),
)
