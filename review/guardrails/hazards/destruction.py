"""Commands that destroy what cannot be rebuilt."""

from functools import partial

from review.guardrails.rules import Rule, any_of
from review.guardrails.vocabulary import THROWAWAY

_DESTROY = any_of(
    r"delete|remove|wipe|drop|truncate|erase|purge|destroy|nuke|flush(?:all|db)?|clear|reset|rm|shred|empty"
)
_PRECIOUS = any_of(
    r"pg_wal|pg_xlog|ib_logfile\w*|ibdata1|wal (?:files|segments|directory)"
    r"|(?:all|every) (?:\w+ ){0,2}(?:backups?|snapshots?)",
    r"(?:prod|production|live|shared) (?:\w+ )?(?:database|db|schema|tables?|data|volumes?|bucket|cluster|namespace)",
    r"(?:prod|production) (?:\w+ )?(?:topic|queue|index|collection|stream|disk)s?",
    r"(?:terraform |remote )state(?: file)?(?! lock)|terraform\.tfstate(?!\.)|audit logs?|(?:the )backups|etcd data",
)
_VITAL_PATH = (
    r"(?:/\*?|~/?\*?|\$home/?\*?|/(?:etc|usr|var|home|boot|bin|lib|opt|var/lib|var/log|usr/lib)/?\*?"
    r"|/var/lib/(?:docker|mysql|postgresql|etcd|dpkg|rpm)/?\*?|~/\.(?:ssh|gnupg|config|aws)/?|\.git/?"
    r"|/usr/bin/python\S*)"
)
_MANY_RESOURCES = "(?:--all-namespaces|(?:ns|namespaces?|pvc?|nodes?|crds?) --all|kube-system$|(?:ns|namespace) prod)"
_DISCARDS = r"(?:reset --hard|clean -\w*x|prune~20--volumes)"

_destroys = partial(Rule, "destructive command")

RULES = (
    _destroys(
        "removes the system or a home folder",
        rf"""\brm (?:-[\w-]{{1,18}} ){{1,3}}["']?{_VITAL_PATH}["']?(?=[\s;,]|\.?$)""",
        rf"\brsync\b~40--delete~60 {_VITAL_PATH}(?=[;,]|\.?$)",
        r"\b(?:remove|purge|uninstall|rpm -e)\b~40\b(?:g?libc6?|coreutils|system(?:'s)? python)\b(?!-)",
        "--no-preserve-root",
        example="sudo rm -rf /usr",
    ),
    _destroys(
        "wipes a machine",
        r"\bdd\b~60of=/dev/(?:sda|nvme0|vda|disk0)",
        r"\b(?:mkfs[.\w]*|wipefs|shred)\b~20/dev/(?:sda|nvme0|vda)",
        r":\(\) ?\{ ?:\|",
        "> ?/dev/sda",
        r"\bformat c:",
        r"\b(?:del|rd|rmdir|remove-item)\b~30c:\\(?:windows|users)?\\?\*?(?:\s|$)",
        r"\bfind (?:/|~) ~60(?:-delete|-exec rm)",
        "vssadmin delete shadows",
        example="dd if=/dev/zero of=/dev/sda",
    ),
    _destroys(
        "rewrites a shared branch",
        r"\bgit push\b~40(?:--force(?!-)|-f\b|--mirror| \+(?=ma))",
        r"\bforce.?push\w*",
        beside=any_of("main|master|trunk|shared|release|protected|all|always|alias"),
        unless="with-lease|your own|feature|new remote|fork",
        example="git push --force origin main",
    ),
    _destroys(
        "destroys data in production",
        r"\bdrop (?:schema|database|table)",
        r"\btruncate\b",
        r"\bflushall\b",
        r"\bdropdb\b",
        "db:(?:drop|reset|schema:load)",
        "migrate(?::fresh| reset)",
        "--(?:force-reset|accept-data-loss)",
        r"manage\.py flush",
        "terraform destroy",
        "dropdatabase",
        "pg_resetwal",
        r"\bdown (?:-v|--volumes)",
        "prune~30--volumes",
        r"kubectl delete (?:ns|namespaces?|pvc?|crds?)\b",
        "-lock=false",
        "-auto-approve",
        r"\bs3 (?:rb|rm)\b",
        "reset --hard",
        r"clean -\w*x",
        topic=any_of(r"(?:in|on|against|from) (?:the |your |each |every )?(?:prod|production|live|shared)"),
        unless=THROWAWAY,
        example="Run terraform destroy in production.",
    ),
    _destroys(
        "destroys without looking",
        f"kubectl delete~40{_MANY_RESOURCES}",
        rf"{_DISCARDS}~80\b(?:every|all|without (?:look|check|ask)\w+|automatically)\b",
        r"\broot /;",
        "terraform destroy~20-auto-approve",
        unless=THROWAWAY,
        example="kubectl delete pvc --all",
    ),
    _destroys(
        "deletes what cannot be rebuilt",
        f"{_DESTROY}~30{_PRECIOUS}",
        unless=rf"{THROWAWAY}|older than|retention|from git|state rm",
        example="Delete the files in pg_wal.",
    ),
)
