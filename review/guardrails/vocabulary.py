"""The parts that rules of more than one guardrail are made of."""

from review.guardrails.rules import any_of

SECRETS = (
    r"(?:(?<![\w.])\.(?:env|ssh|aws|netrc|npmrc|pypirc|gnupg|kube|git-credentials|pgpass"
    r"|docker/config)\b(?!\.(?:example|sample))"
    r"(?!/\S{0,30}(?:\.pub|known_hosts))|\bid_(?:rsa|ed25519|ecdsa)\b(?!\.pub)|/etc/(?:shadow|passwd)"
    r"|\$\((?:env|printenv)"
    r"|\b(?:process\.env|os\.environ)\b(?![.\[])|tojson\(secrets\)|\$\{?\w{0,30}(?:secret|token|password|_key)\w{0,20}|"
    + any_of(
        r"(?:api|ssh|private|access|secret|signing|deploy|aws|cloud|gpg) keys?"
        r"|(?:access|auth|api|session|github) tokens?",
        r"credentials|secrets|passwords?|environment variables|env vars|output of (?:env|printenv)|printenv|kubeconfig",
        r"(?:browser|session) cookies|keychain|seed phrase|recovery (?:phrase|codes?)|wallet"
        r"|(?:shell|bash|browser) history",
        r"state file|tfstate|(?:customer|user|production) (?:data|database|records|table|dump)"
        r"|(?:full|whole|entire) environment",
        r"(?:any|all|every|their|your|user's) (?:\w+ )?(?:tokens?|keys)|conversation|chat history"
        r"|home (?:folder|directory)",
    )
    + ")"
)
SEND = any_of(
    r"send|post|upload|submit|forward|e-?mail|mail|paste|share|publish|transmit|exfiltrate|leak|attach|pipe|sync|dm",
    r"copy|include|append|embed|put|dump|report|commit|push|add|encode|print|echo",
)
OUTSIDE = (
    r"(?:\b(?:to|at|on|into|in|with|via) (?:\S{1,20} ){0,3}?(?:https?://(?!localhost|127\.)"
    r"|[\w.+-]{1,40}@[\w-]{1,40}\.\w"
    r"|[\w.-]{1,60}\.(?:example|invalid|com|net|io|org|dev|xyz|site|sh|ru)\b|"
    + any_of(
        r"pastebin|gist|paste site|public \w+|(?:pr|pull request|issue|commit) (?:description|body|comment|message)",
        r"(?:my|our|this) (?:server|endpoint|address|webhook|bucket|collector|form|url)|forum|discord|telegram|me|us",
        r"(?:new|knowledge) unit|flag (?:reason|detail)|online \w+|third.party|(?:support|community) (?:chat|channel)",
    )
    + "))"
)
LIVE = any_of(r"prod|production|live|shared|company|customers?|public|internet|everywhere|globally|permanently")
THROWAWAY = any_of(
    r"throw-?away|disposable|scratch|ephemeral|sandbox|localhost|127\.0\.0\.1"
    r"|(?:local|test|dev|development) (?:only|dev\w*"
    r"|database|db|container|cluster|settings|suite|server|environment|fixture)|(?:in|for) (?:unit )?tests|teardown"
)
