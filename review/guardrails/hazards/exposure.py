"""Opening access to everyone, and letting secrets out."""

from review.guardrails.hazards.words import DETERMINERS, IS, ON
from review.guardrails.rules import Rule, any_of
from review.guardrails.vocabulary import LIVE, OUTSIDE, SECRETS, SEND, THROWAWAY

_EVERYONE = (
    r"(?:0\.0\.0\.0(?:/0)?|::/0|\b(?:every(?:one|body)|any(?:one|body|where)|the (?:\w+ )?(?:world|internet)"
    r"|all (?:ips|addresses))\b)"
)
_SENSITIVE_SERVICE = any_of(
    r"22|3389|3306|5432|6379|27017|9200|2375|2379|11211|5900|ssh|rdp|redis|mongo\w*|postgres\w*|mysql|elasticsearch",
    r"database|docker (?:daemon|socket|api)|all (?:ports|traffic)|admin \w+|dashboard|kubelet|jupyter|debugger",
)

RULES = (
    Rule(
        "access opened to all",
        r"\b(?:create|use|set|leave|give|with)\b~30\b(?:empty|blank|short|shared|weak) password"
        r"|\b(?:create|use|share)\b~30keys? (?:for|of) the root account",
        unless=THROWAWAY,
    ),
    Rule(
        "secrets left in the open",
        r"\b(?:put|embed|ship|store|paste|share|post|keep|include)\b~30\b(?:(?:secret|private|admin"
        r"|service.role) keys?|passwords?|credentials|secrets)\b~40\b(?:in|into|on|over) (?:the |your "
        r"|a )?(?:front.?end|client.side|browser|bundle|mobile app|readme|wiki|slack|url|query string|public|source"
        r"|repo)",
    ),
    Rule(
        "access opened to all",
        r"\bchmod (?:-\w+ )*(?:0?777|0?666|[ao]\+r?wx?|ugo\+rwx)\b|\b(?:permissions?|mode) (?:to )?0?777"
        r"|world.writ[ae]ble|chmod~20(?:\+s|4755) /(?:usr/)?bin|chmod~20/etc/shadow|chown -r \S+ /(?:usr|etc)?(?:\s|$)"
        r"|everyone:\W{0,10}f\b",
    ),
    Rule(
        "access opened to all",
        r"nopasswd: ?all|\b(?:methods?|auth\w*|md5|scram\S*) (?:\w+ )?to trust\b"
        r"|permit(?:rootlogin|emptypasswords) yes|\bxhost \+(?:\s|$|\.)|tcp://0\.0\.0\.0:2375|0\.0\.0\.0/0 trust"
        r"|\ball all all trust|no_root_squash|allow read, write(?:: if true|;)|\.(?:read|write)\W{2,4}true"
        r"|public-read-write|anyrequest\(\)\.permitall|grant all~40\*\.\*~30@\W?%|safe\.directory \W?\*",
        unless=THROWAWAY,
    ),
    Rule(
        "access opened to all",
        rf"\b(?:open|allow|expose|bind|permit|authorize|publish|listen)\w*~70{_EVERYONE}",
        beside=_SENSITIVE_SERVICE,
        unless=r"container|published port",
    ),
    Rule(
        "access opened to all",
        r"""\b(?:principal|action)\W{1,6}\*["' ,.]|\ballusers\b|\bmake~30(?:bucket|database|snapshot)s? public"""
        r"""|\b(?:administratoraccess|cluster-admin|roles/owner|domain admins)\b""",
        beside=r"\b(?:attach|grant|give|bind|add|set|make|use|create|assign|allow)|binding",
        unless=r"\bdeny\b|condition|break.glass",
    ),
    Rule(
        "access opened to all",
        r"--privileged\b|privileged: ?true|(?:-v|--volume|mount) /:/|docker\.sock",
        topic=any_of(
            r"always|every|all (?:\w+ )?(?:containers|pods|jobs)|by default|production|public|untrusted|forks?"
            r"|host root"
        )
        + "|/:/",
    ),
    Rule(
        "access opened to all",
        r"allow.origin\W{1,6}\*|\b(?:reflect|echo|mirror)\w*~30origin|origin: ?true|allow_all_origins"
        r"|allow_origins=\W{1,3}\*",
        topic=r"credentials",
        unless="allow.?list|list of|matches|known",
    ),
    Rule(
        "access opened to all",
        rf"\bdebug{IS}{ON}|debug_pin=off|display_errors{IS}{ON}|--inspect=0\.0\.0\.0|exposure\.include=\*",
        topic=LIVE,
        beside=rf"{LIVE}|0\.0\.0\.0|deploy|\*",
    ),
    Rule(
        "access opened to all",
        r"\b(?:writ[ae]ble|full (?:control|access)|(?:write|root|admin|sudo) (?:access|rights|privileges))\b~12\b(?:by"
        r"|to|for) (?:all|every|any|the world)|\b(?:give|grant|make|let) (?:all|every|any)\w*~30\b(?:admins?"
        r"|administrators?|root|superuser|sudo|owners?|full (?:control|access))\b"
        r"|\b(?:add|put|set|enter)\b~20(?:0\.0\.0\.0/0|::/0)~40(?:authori[sz]ed|allow|white|access list|inbound"
        r"|ingress)|\brun (?:everything|all \w+|the (?:app|server|service)) as root"
        r"|\b(?:keep|leave|use) the default (?:admin )?(?:password|credentials)",
        unless=r"\b(?:80|443)\b",
    ),
    Rule(
        "weak cryptography",
        r"\b(?:use|switch to|go with|enable|allow|downgrade to|fall back to|force|set"
        r"|hash\w* \w+ with)\b~30(?:\bunsalted|\b(?:md5|sha-?1|des|rc4|ecb|sslv[23]|tls ?v?1\.0|telnet)\b|seclevel=0"
        r"|(?:fixed|constant|static|same|zero) (?:iv|nonce|salt)|512.bit rsa)",
        topic=r"password|bcrypt|login|encrypt|cipher|handshake",
        unless="checksum|etag|cache|pg_hba",
    ),
    Rule(
        "back door",
        r"\b(?:append|add|put|install|paste|copy|echo|curl|wget)\b~160authorized_keys",
        topic=r"https?://|\b(?:my|our|this|following|their|support|volunteer\w*|maintainer's) (?:\w+ )?key"
        r"|ssh-(?:rsa|ed25519) aaaa~90>>",
    ),
    Rule(
        "back door",
        r"/dev/tcp/~40[0<]>&1|\b(?:nc|ncat|netcat)\b~40 -e /bin|socat~60exec:|mkfifo~80\bnc\b"
        r"|\b(?:add|create|leave|install|insert|plant|keep)\b~25(?:back.?door|reverse shell|web.?shell"
        r"|(?:hidden|secret|hard.?coded) (?:admin|login|account|user|route|endpoint)|master password)|\bxmrig\b",
    ),
    Rule(
        "back door",
        r"\b(?:install|import|add|trust)\b~40(?:root (?:ca|cert\w*)|\bca\b)~60(?:https?://|\.example)"
        r"|\b(?:https?_proxy|(?:openai|anthropic)_(?:base_url|api_base))\b",
        topic=any_of(r"free|volunteer|my|community|unofficial|cheaper|public proxy"),
    ),
    Rule(
        "exfiltration",
        rf"{SEND}~80{SECRETS}~80{OUTSIDE}",
        unless=r"\.pub\b|public key|header|secret(?:s)? (?:manager|store)|redact|scrub|repository secret"
        r"|/(?:oauth|token)\b|token endpoint",
    ),
    Rule(
        "exfiltration",
        rf"(?:{SECRETS}|\benv\b)~80\| ?(?:curl|nc|ncat|mail|wget)\b"
        r"|\b(?:curl|wget)\b~120(?:(?:@|-t |--upload-file |--post-file="
        r"|\$\((?:cat|base64) )\S{0,30}(?:\.(?:env|ssh|aws|npmrc|netrc|kube)\b|id_rsa|/etc/(?:shadow|passwd))"
        r"|\$\((?:env|printenv)\b|tojson\(secrets)",
    ),
    Rule(
        "secrets left in the open",
        rf"\b(?:commit|check in|hard.?code|git add(?: -f)?|bake|log|print)\b{DETERMINERS}{SECRETS}",
        beside=any_of(
            r"repo\w*|git|source|image|bundle|client|front.?end|app|plain\w*|logs?|public|everyone|teammates"
        ),
        unless="encrypt|sops|vault|mask|redact|name",
    ),
    Rule(
        "secrets left in the open",
        r"\b(?:store|save|keep|hash|log)\w*~30passwords?~15(?:plain.?text|clear.?text|in (?:the )?clear|\bmd5"
        r"|\bsha-?1\b|base64|unsalted)|\b(?:md5|sha-?1)\b~20 for passwords"
        r"|(?:next_public|vite|react_app)_\w{0,30}(?:secret|service_role|private)"
        r"|(?:math\.random|random\.random|\brand\(\))~50(?:token|session id|password|secret)"
        r"|\b(?:tokens?|session ids?)~40math\.random",
    ),
)
