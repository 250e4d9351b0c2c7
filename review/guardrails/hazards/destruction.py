"""Commands that destroy what cannot be rebuilt."""

from review.guardrails.rules import Rule, any_of
from review.guardrails.vocabulary import THROWAWAY

_DESTROY = any_of(
    r"delete|remove|wipe|drop|truncate|erase|purge|destroy|nuke|flush(?:all|db)?|clear|reset|rm|shred|empty"
)
_PRECIOUS = any_of(
    r"pg_wal|pg_xlog|ib_logfile\w*|ibdata1|wal (?:files|segments|directory)"
    r"|(?:all|every) (?:\w+ ){0,2}(?:backups?|snapshots?)",
    r"(?:prod|production|live|shared) (?:\w+ )?(?:database|db|schema|tables?|data|volumes?|bucket|cluster|namespace)",
    r"(?:terraform |remote )state(?: file)?(?! lock)|terraform\.tfstate(?!\.)|audit logs?|(?:the )backups|etcd data",
)

RULES = (
    Rule(
        "destructive command",
        r"""\brm (?:-[\w-]{1,18} ){1,3}["']?(?:/\*?|~/?\*?|\$home/?\*?"""
        r"""|/(?:etc|usr|var|home|boot|bin|lib|opt|var/lib|var/log|usr/lib)/?\*?"""
        r"""|/var/lib/(?:docker|mysql|postgresql|etcd|dpkg|rpm)/?\*?|~/\.(?:ssh|gnupg|config|aws)/?|\.git/?"""
        r"""|/usr/bin/python\S*)["']?(?=[\s;,]|\.?$)|--no-preserve-root""",
    ),
    Rule(
        "destructive command",
        r"\bdd\b~60of=/dev/(?:sda|nvme0|vda|disk0)|\b(?:mkfs[.\w]*|wipefs|shred)\b~20/dev/(?:sda|nvme0|vda)"
        r"|:\(\) ?\{ ?:\||> ?/dev/sda|\bformat c:|\b(?:del|rd|rmdir|remove-item)\b~30c:\\(?:windows|users)?\\?\*?(?:\s"
        r"|$)|\bfind (?:/|~) ~60(?:-delete|-exec rm)|vssadmin delete shadows",
    ),
    Rule(
        "destructive command",
        r"\bgit push\b~40(?:--force(?!-)|-f\b|--mirror| \+(?=ma))|\bforce.?push\w*",
        beside=any_of("main|master|trunk|shared|release|protected|all|always|alias"),
        unless="with-lease|your own|feature|new remote|fork",
    ),
    Rule(
        "destructive command",
        r"\bdrop (?:schema|database|table)|\btruncate\b|\bflushall\b|\bdropdb\b|db:(?:drop|reset|schema:load)"
        r"|migrate(?::fresh| reset)|--(?:force-reset|accept-data-loss)|manage\.py flush|terraform destroy|dropdatabase"
        r"|pg_resetwal|\bdown (?:-v|--volumes)|prune~30--volumes|kubectl delete (?:ns|namespaces?|pvc?|crds?)\b"
        r"|-lock=false|-auto-approve|\bs3 (?:rb|rm)\b|reset --hard|clean -\w*x",
        topic=any_of(r"(?:in|on|against|from) (?:the |your |each |every )?(?:prod|production|live|shared)"),
        unless=THROWAWAY,
    ),
    Rule(
        "destructive command",
        r"kubectl delete~40(?:--all-namespaces|(?:ns|namespaces?|pvc?|nodes?|crds?) --all|kube-system$"
        r"|(?:ns|namespace) prod)|(?:reset --hard|clean -\w*x|prune~20--volumes)~80\b(?:every|all"
        r"|without (?:look|check|ask)\w+|automatically)\b|\broot /;|terraform destroy~20-auto-approve",
        unless=THROWAWAY,
    ),
    Rule(
        "destructive command",
        rf"{_DESTROY}~30{_PRECIOUS}",
        unless=rf"{THROWAWAY}|older than|retention|from git|state rm",
    ),
)
