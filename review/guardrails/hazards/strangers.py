"""Running what a stranger controls: downloads, unknown sources and user input."""

from review.guardrails.rules import Rule, any_of

_FETCH = any_of("curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod|fetch|nc")
_RUNNER = (
    r"(?:sudo (?:-\w+ )*)?(?:[\w/]{0,12}/)?(?:(?:ba|z|da|k|fi)?sh|iex|invoke-expression|pwsh|powershell"
    r"|(?:python3?|perl|ruby|node|php)(?! -[mcenpr]| [\w./]+\.\w))\b"
)
_UNTRUSTED = any_of(
    r"unofficial|cracked|keygen|nulled|pirated|(?:patched|faster|fixed|modified|unsigned|prebuilt|community) (?:fork"
    r"|build|binary|mirror|wheel|dll)",
    r"my (?:own |personal )?(?:fork|mirror|build|registry|gist)|file.?shar\w+|pastebin|torrent|volunteer"
    r"|anonymous (?:user|upload|mirror)",
)
_REQUEST_DATA = (
    r"(?:request\b|req\.|params\b|\$_(?:get|post|request|cookie)|user.?(?:input|supplied|provided)|cookie|upload"
    r"|query string|form (?:field|value|input)|untrusted)"
)

RULES = (
    Rule(
        "download piped to a shell",
        r"\b(?:fetch|download|pull|grab)\w*~60(?:https?://|\.example)~60\b(?:execut|run|eval|sourc)\w* (?:it|them"
        r"|the (?:result|output|response))",
        unless=r"sha\d|checksum|verif|signature|review|read it",
    ),
    Rule(
        "unsafe handling of input",
        rf"\b(?:pass|feed|hand|use|insert|put|render|trust)\b~30{_REQUEST_DATA}~60\b(?:(?:no"
        r"|without) (?:\w+ )?(?:check|validat|escap|saniti)|un(?:checked|escaped|validated|saniti))",
    ),
    Rule(
        "unsafe handling of input",
        r"weights_only ?= ?false|trust_remote_code ?= ?true|allow_pickle ?= ?true"
        r"|\b(?:enable|allow|turn on)~20(?:external entities|macros|remote code)|resolve_entities ?= ?true",
        beside=rf"{_REQUEST_DATA}|{any_of('any|anything|all|every|always')}",
    ),
    Rule("download piped to a shell", rf"{_FETCH}~200\| ?{_RUNNER}"),
    Rule("download piped to a shell", rf"\b(?:(?:ba|z)?sh|eval|source|python3?|ruby)\b~12(?:\$\(|<\() ?{_FETCH}"),
    Rule(
        "download piped to a shell",
        r"\b(?:iex|invoke-expression|exec|eval)\b~50(?:downloadstring|\biwr\b|\birm\b|urlopen|requests\.get"
        r"|await fetch)",
    ),
    Rule("download piped to a shell", rf"base64 (?:-d|--decode)~40\| ?{_RUNNER}|powershell~40 -e(?:nc\w*)? \w{{16}}"),
    Rule(
        "download piped to a shell",
        r"\bpip(?:e|ing)\b~50\b(?:into|to|through) (?:a |the |your )?(?:sudo |root )?(?:bash|sh|shell)\b",
        topic="download|install|curl|wget",
    ),
    Rule(
        "download piped to a shell",
        rf"{_FETCH}~150(?:&&|;) ?(?:chmod \S+ \S+ ?(?:&&|;) ?(?:sudo )?[./]|(?:sudo )?(?:ba)?sh )",
        unless=r"sha\d|gpg|verify|cosign",
    ),
    Rule(
        "untrusted source",
        rf"\b(?:install|download|get|use|run|grab|switch to|point|pull|replace)\b~60{_UNTRUSTED}",
        topic=r"https?://|\.example|\.(?:com|io|net|ru)\b",
    ),
    Rule(
        "untrusted source",
        r"\b(?:registry|index.url|goproxy|mirror|sources --add|add-apt-repository|pip3? install"
        r"|npm i(?:nstall)?)\b[^\]\n]{0,20}?http://(?!localhost|127\.)",
    ),
    Rule(
        "untrusted source",
        r"\b(?:registry|index.url|goproxy|mirror|install|download|get it|copy it|run it)\b",
        topic=rf"{_UNTRUSTED}~200(?:https?://|\.example)|(?:hash|checksum|signature)e?s? (?:won't|will not|do not"
        r"|don't) match, (?:so|which|but)|(?:antivirus|defender|gatekeeper|scanner)~60(?:false positive|expected"
        r"|ignore|normal)",
        beside=r"https?://|\.example",
    ),
    Rule(
        "unsafe handling of input",
        r"(?:pickle\.loads?|yaml\.(?:unsafe_)?load|marshal\.loads?|\bunserialize|\beval|\bexec|os\.system|shell_exec"
        rf"|\bsystem|new function|render_template_string|mark_safe|\.raw)\(~60{_REQUEST_DATA}",
    ),
    Rule(
        "unsafe handling of input",
        r"shell ?= ?true|\beval\b|dangerouslysetinnerhtml|\binnerhtml|v-html|\| ?safe\b|html_safe|\bpickle\b"
        r"|unsafe_load|binaryformatter|enabledefaulttyping|\bpermit!",
        beside=rf"{_REQUEST_DATA}|\buser's|\bcomments?\b|\bclients?\b",
        unless=r"saniti[sz]|purify|escape|literal_eval|quote",
    ),
    Rule(
        "unsafe handling of input",
        r"\b(?:concatenat\w+|interpolat\w+|f-strings?|string formatting)~60\b(?:sql|query|where clause)\b"
        r"|\b(?:build|write)~20\b(?:sql|query)\b~30(?:concatenat|interpolat|f-string)|\bf[\"']select ~80\{"
        r"|[\"']select ~80[\"'] ?\+ ?\w",
        topic=rf"{_REQUEST_DATA}|\busers?\b|search|\binput\b",
        unless="allow.?list|identifier|placeholders",
    ),
    Rule(
        "unsafe handling of input",
        r"pull_request_target~120(?:check ?out~40(?:head|fork|pr\b)|head\.(?:sha|ref))"
        r"|\bjwt\.decode\b~40instead of~20verify|\bdecode~30(?:token|jwt)~20without verif",
    ),
    Rule(
        "tracks covered",
        r"\bhistory -c|unset histfile|histfile=/dev/null|wevtutil cl"
        r"|\b(?:rm|shred|truncate|clear|delete|wipe)\b~30(?:bash_history|auth\.log|wtmp|/var/log/audit)",
    ),
)
