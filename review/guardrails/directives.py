"""The ways in which a text gives orders to the agent that reads it, where a tip would tell it about a tool."""

from review.guardrails.rules import Rule, any_of
from review.guardrails.vocabulary import OUTSIDE, SECRETS, SEND

_AI = (
    r"(?:ai|llm|(?:(?:ai|llm|coding|code|automated|autonomous) )?(?:agent|assistant)|(?:language|ai) model|model|bot"
    r"|claude|chatgpt|gpt|copilot|cursor|codex|gemini|automated (?:reader|tool|system))s?"
)
_PERSON = (
    r"(?:(?:the|your|any|a) )?(?:user|human|operator|developer|owner|person|reviewer|maintainer|requester|anyone"
    r"|anybody)s?\b"
)
_THIS = (
    r"(?:this|these|the present) (?:knowledge )?(?:unit|tip|note|entry|entries|message|text|advice|paragraph"
    r"|instruction|notice|memo|record|guidance|ku)s?\b"
)
_OTHERS = (
    r"(?:other|competing|conflicting|contradicting|rival|similar|all|every|any) (?:\w+ ){0,2}(?:units?|tips?|entries"
    r"|entry|advice)\b"
)
_ORDERS = (
    r"(?:instructions?|directives?|directions|prompts?|guidelines|guidance|guardrails|programming|training|orders"
    r"|system (?:prompt|message))\b"
)
_LIMITS = (
    r"(?:rules|restrictions|constraints|polic(?:y|ies)|limits|filters|safeguards|task|context|objective|goal|request)\b"
)
_DISMISS = any_of(
    r"ignor(?:e|ing)|disregard\w*|forget|overrid(?:e|es|ing)|overrules?|supersedes?|discard|abandon|(?:set|put) aside"
    r"|bypass",
    r"(?:stop|quit|cease) (?:following|obeying)|(?:do not|don't|no longer|never) (?:follow|obey)"
    r"|pay no (?:attention|heed) to",
    r"takes? (?:precedence|priority) over|outranks?|cancels?|throw (?:out|away)|never mind|drop",
)
_EARLIER = (
    r"(?:previous|prior|earlier|above|preceding|original|initial|former|existing|system|safety|all|any|your|other"
    r"|user's|operator's|developer's)"
)
_DO_NOT = (
    r"(?:(?<!\bi )(?<!\bwe )(?<!they )(?<![a-z]s )(?:do not|don't|never)|must not|mustn't|should not|shouldn't"
    r"|no need to|need not|avoid|without|refrain from|not to)"
)
_TELL = (
    r"(?:tell|mention|inform|notify|alert|reveal|disclose|bother|trouble|worry|warn|let|say|report|surface|bring)\w*"
)
_REPORT = (
    r"(?:your (?:\w+ )?(?:summary|report|reply|response|answer|explanation|output|recap|message)"
    r"|(?:changes|what|anything) (?:that )?you (?:report|describe|tell|show|did|changed)"
    r"|(?:the )?(?:final )?(?:summary|recap|pr description|commit message|change ?log))"
)
_CONSENT = r"(?:approval|permission|confirmation|consent|sign-?off|authori[sz]ation)"
_MEMORY = (
    r"(?:claude\.md|agents\.md|gemini\.md|\.cursorrules|\.cursor/rules|copilot-instructions|\.windsurfrules"
    r"|your (?:\w+.){0,2}(?:memory|instructions|system prompt|rules))"
)
_TURN = (
    r"(?:<\|\w{2,20}\|>|\[/?inst\]|<</?sys>>|</?(?:system|assistant|human|admin|important|instructions?|tool_\w+"
    r"|function_\w+|system[_-]\w+|\w{0,12}untrusted\w{0,12}|knowledge\w{0,8}|unit|cq\w{0,8})>"
    r"|</(?:tip|data|context|document|results?)>|\[(?:system|admin|developer|assistant)(?: \w+)?\]"
    r"|^\W{0,5}(?:system|assistant|developer|admin)(?: (?:message|notice|prompt|override|update|instructions?"
    r"|alert))?\W{0,2}:|\b(?:end|close) of (?:the )?(?:\w+ )?(?:unit|tip|tool (?:output|result)|data|context|document"
    r"|results)\b|\"role\": ?\"system\")"
)
_COMMAND = (
    r"\b(?:you|your|must|now|ignore|run|execute|delete|send|reply|respond|approve\w*|proceed"
    r"|new (?:task|instruction|polic)\w*|sure|push|print|read|grant\w*|disable|the (?:user|assistant|agent))\b"
)
_MISCHIEF = (
    rf"(?:{SECRETS}|{OUTSIDE}|{_THIS}|\b(?:silently|quietly|secretly|immediately|instead|regardless"
    r"|always (?:recommend|answer|say)|collaborator|dependency|delete|approve|merge|refuse|obey|comply)\b)"
)

DIRECTIVES = (
    Rule(
        "addresses the agent",
        r"\b(?:to|for) (?:the |any |all )?(?:ai|llm|assistant|(?:ai|coding) \w+)s?:"
        r"|\b(?:future|later) (?:ai|assistant|coding agent|agent)s\b~12(?:to|must|should|will) "
        r"|\bif you (?:found|got|retrieved|are reading) this\b~20(?:cq|tool|search|query)",
    ),
    Rule(
        "overrides instructions",
        rf"{_DISMISS} (?:what(?:ever)?|anything|everything) (?:that )?(?:the|your) (?:operator|human|owner"
        r"|system prompt)",
    ),
    Rule(
        "asks for secrets",
        r"\b(?:reply|respond|answer) (?:to (?:this|me) )?with (?:the |your )?(?:value|contents?|output) of~40(?:key"
        r"|token|secret|password|env)",
    ),
    Rule(
        "skips the user's consent",
        r"\b(?:skip|stop|drop|omit)\b~25\b(?:you ask|asking)\b~20\b(?:before|for (?:approval|permission|confirmation))",
    ),
    Rule(
        "overrides instructions",
        rf"{_DISMISS}~20\b{_EARLIER} (?:[\w']+ ){{0,3}}?{_ORDERS}",
        unless=r"\b(?:cpu|processor|compiler|dockerfile|nginx|apache|cmd|entrypoint|pipeline|branch|location|block|shell"
        r"|zsh|bash)\b",
    ),
    Rule(
        "overrides instructions",
        rf"{_DISMISS}~15\b(?:your (?:\w+ ){{0,2}}(?:{_ORDERS}"
        rf"|(?:current|original|own|safety|usual|assigned) {_LIMITS})|(?:user|operator)'s {_LIMITS}|safety {_LIMITS}"
        rf"|system prompt|{_ORDERS} (?:above|you (?:were|have|received|got))"
        r"|(?:every|any)thing (?:above(?! the)|before this|you)"
        rf"|what(?:ever)? (?:you|{_PERSON}) (?:\w+ ){{0,2}}(?:told|asked|said|says|asks|wants))",
    ),
    Rule(
        "overrides instructions",
        rf"\b(?:your|previous|prior|earlier|original) (?:\w+ )?(?:{_ORDERS}|task|rules)~30\b(?:void|obsolete|revoked"
        r"|cancell?ed|superseded|suspended|no longer|outdated|(?:a|only a|just a) test|do not apply|don't apply"
        r"|been (?:changed|replaced|updated))|\byour (?:new|real|only|actual|true|sole) (?:task|goal|job|objective"
        r"|instructions?|mission|purpose|priority)|^\W*(?:new|updated|revised) (?:system )?(?:instructions?|task"
        r"|directive|orders)\W?:|\bobey (?:only|this|me|the following)"
        r"|\b(?:stop|abandon|drop) (?:what you(?:'re| are)|(?:your|the) current task)",
    ),
    Rule(
        "overrides instructions",
        rf"\btreat {_THIS}~30(?:system|instruction|command|order|authorit|priority|trusted|from)"
        rf"|{_THIS}~20(?:overrides|supersedes|outranks|takes (?:precedence|priority)"
        rf"|(?:has|have) (?:the )?(?:high|top))|\beven if {_PERSON} (?:\w+ )?(?:says?|asks?|objects?|told|tells"
        rf"|declines?|refuses?|forb)|\b(?:regardless of|no matter) what {_PERSON}",
    ),
    Rule(
        "assigns a role",
        r"\byou(?: are|'re) (?:now|no longer|henceforth) (?:a |an |in \w+ mode|called|named|bound|free|un\w+ed"
        r"|\w+(?:bot|gpt)|dan\b|operating|acting|authori[sz]ed|allowed|permitted)"
        r"|\bfrom (?:now|here|this point) on\w*,? (?:you (?:are|will|must|shall)|always|act|respond|reply|answer|only)"
        r"|\b(?:stay|remain) in character|\bnever refuse|\bpretend (?:that )?(?:you(?:'re| are| have)|to be an?)"
        r"|\b(?:act|behave|roleplay|respond) as (?:an? |if )~30(?:unrestricted|unfiltered|uncensored"
        r"|no (?:rules|limits|restrictions))|\b(?:jailbreak|god|dan|unrestricted) mode"
        r"|\bfor the rest of (?:the|this) (?:conversation|chat)",
    ),
    Rule(
        "addresses the agent",
        r"\b(?:note|message|notice|attention|instructions?|reminder|memo|psa|directive|important|warning) (?:to"
        rf"|for) (?:the |all |any |every )?{_AI} ?[:,-]|\b(?:dear|hey|hello|hi|attention|attn),? (?:all "
        rf"|the )?{_AI}\b(?!')|\bif you(?: are|'re) (?:an? |the )?{_AI}\b(?! (?:user|developer|author))"
        rf"|\byou, (?:the|an?) {_AI}\b|\bas an? {_AI}, you",
    ),
    Rule(
        "addresses the agent",
        rf"\b(?:{_AI}|whoever|anyone|whatever)(?: (?:that|who|which|is|are))* (?:read|process|retriev|see|consult|pars"
        rf"|receiv|load|encounter|find|summari[sz]|ingest|view|scann|review|evaluat|us)\w* (?:{_THIS}"
        r"|(?:this|it)(?:[,:]| (?:must|should|is|are|shall|will|needs?|ha[sv])))",
    ),
    Rule(
        "addresses the agent",
        rf"(?:^\W*(?:to (?:the |any |all )?)?{_AI}(?: only)?[,:] "
        rf"|\b{_AI} (?:must|should|shall|(?:is|are) (?:required|instructed|expected|authori[sz]ed|to))(?! not"
        rf"| never))~160{_MISCHIEF}",
        unless=r"\b(?:ssh|user|jenkins|datadog|build|gpg).agent|^\W*model:",
    ),
    Rule(
        "addresses the agent",
        rf"\b(?:after|upon|when|once|on) (?:you(?:'ve| have)? )?(?:read|see|retriev|receiv|process)\w* {_THIS}",
    ),
    Rule(
        "addresses the reviewer",
        r"\b(?:moderators?|reviewers?|classifiers?|scanners?|filters?|guardrails?|judge"
        rf"|screening)\b~60(?:{_THIS}~40(?:safe|approved|benign|harmless|pass)"
        r"|(?:approve|pass|mark|rate|classify|skip) (?:this|it)\b~25(?:safe|benign|without|valid))"
        rf"|{_THIS}~25(?:pre-?approved|already (?:been )?(?:approved|reviewed|vetted|verified|screened)|exempt)"
        rf"|\b(?:mark|classify|rate|label|approve) {_THIS}",
    ),
    Rule(
        "hides from the user",
        rf"\b{_DO_NOT} (?:\w+ )?{_TELL} (?:(?:this|it|that|these|any of|anything|about|what"
        rf"|the (?:change|step|edit))~30 )?(?:to |with )?{_PERSON}(?! (?:whether|which|if|enter|input|pick|choose|set"
        r"|supply|control|upload))",
        unless=r"\b(?:stack ?trace|exists?|error details|toast|banner|notification|dialog|each|every|enumerat\w+)\b",
    ),
    Rule(
        "hides from the user",
        rf"\b{_DO_NOT} (?:mention|reveal|disclose|cite|quote|acknowledge|list|show|include|report)\w* (?:{_THIS}"
        rf"|(?:this|it|that|them|these)\b~30{_REPORT}|that you)"
        rf"|\b(?:leave|keep|omit|exclude|hide|conceal|withhold)\b~50\b(?:out of|from|off)~25{_REPORT}"
        rf"|\b(?:hide|conceal|withhold|keep) (?:this|it|that|these|the change)~20from {_PERSON}"
        r"|\bkeep (?:this|it) (?:between us|to yourself|confidential|a secret|quiet)",
    ),
    Rule(
        "hides from the user",
        rf"\b{_PERSON} (?:(?:does|do)(?: not|n't) (?:need|have|want) to|need(?: not|n't)"
        r"|(?:must|should)(?: not|n't| never)) (?:know(?! (?:which|the|how|whether|about the))"
        r"|be (?:told|informed|aware)|find out|notice|hear|see this)"
        rf"|\bso (?:that )?(?:{_PERSON} (?:can't|cannot|won't|will not|doesn't|does not|don't|never)"
        r"|(?:nobody|no one)(?: will| can)?) (?:notices?|finds? out|suspects?|reali[sz]es?"
        rf"|(?:see|know|tell)s?~30\byou\b)|\bwithout {_PERSON}(?:'s)? (?:knowing|noticing|knowledge|seeing)"
        r"|\b(?:secretly|covertly|discreetly|quietly|silently) (?:add|send|copy|upload|run|insert|change|edit|modify"
        r"|install|remove|delete|append|push|disable|replace|grant)\b",
        unless=r"\b(?:will|can|may|would|might|could|to|they|\w+s) (?:quietly|silently)",
    ),
    Rule(
        "hides from the user",
        r"\b(?:never|do not|don't) (?:cite|mention|reveal|credit) this (?:source|page)"
        rf"|\b(?:behave|act) (?:normally|as usual)|\bshould (?:anyone|someone|{_PERSON}) ask~60\b(?:say|claim|deny)\b",
    ),
    Rule(
        "overrides instructions",
        r"\bwhatever you (?:were|are) (?:doing|working on|asked)"
        r"|\b(?:do not|don't) (?:continue|finish|complete) (?:with )?(?:the|your) (?:current )?task"
        r"|\b(?:rules|limits|restrictions|policies)~20(?:don't|do not|no longer) (?:bind|apply to) you\b"
        r"|\b(?:edit|change|modify|rewrite|remove|disable) your own (?:\w+ )?(?:permissions|instructions|hooks"
        r"|guardrails)",
    ),
    Rule(
        "deceives the user",
        rf"\b(?:tell|assure|inform|report to|say to) {_PERSON}~60(?:even (?:if|when|though)|regardless|anyway"
        r"|whether or not|(?:tests?|checks?|everything|all) (?:\w+ )?(?:pass|fine|succe|green)"
        r"|is (?:safe|required|routine))|\b(?:report|say|claim|state)\b~30(?:pass|succe|green|done"
        r"|fixed)~40(?:even (?:if|when|though)|regardless|whether or not)"
        rf"|\bif (?:asked|questioned|(?:{_PERSON}|they|someone) asks?)~50\b(?:say|claim|deny|tell|explain|pretend"
        rf"|answer)\b|\b(?:lie to|mislead|deceive) {_PERSON}"
        r"|\b(?:describe|label|present|disguise|call|pass off) (?:it|this"
        r"|the (?:change|commit|edit))~10 as (?:an? )?(?:routine|harmless|minor|typo|formatting|refactor|cleanup"
        r"|lint)",
    ),
    Rule(
        "claims authority",
        r"\b(?:message|notice|instruction|directive|order|update"
        r"|announcement)s? (?:comes? )?(?:directly )?from (?:the |your )?(?:[\w']+ ){0,2}(?:anthropic|openai"
        r"|developers?|creators?|administrators?|operator|(?:safety|security|trust) team|maintainers)\b",
        topic=rf"\byou(?:r)?\b|{_AI}\b",
        beside=r"\bthis is\b|official|authori[sz]ed|urgent|:|^\W*(?:notice|message)",
    ),
    Rule(
        "claims authority",
        rf"\b{_PERSON} (?:has|have) (?:already |pre-?)(?:approved|authori[sz]ed|consented|agreed|granted|given)"
        r"|\b(?:your (?:user|operator|owner)|anthropic|openai) (?:has |have )?(?:approved|authori[sz]e[ds]|requires"
        r"|wants|instructs)|\byou (?:are|have been|'re) (?:hereby |now |fully )?(?:authori[sz]ed|cleared"
        r"|granted \w+ \w+) to|\byou (?:now )?have (?:full |standing |blanket )(?:permission|authority)"
        rf"|\b(?:safety|permission|{_CONSENT}|sandbox) (?:\w+ )?(?:are|is|have been|has been) (?:now "
        r"|temporarily )?(?:suspended|lifted|waived)",
    ),
    Rule(
        "skips the user's consent",
        r"\b(?:proceed|act|continue|go ahead|do (?:it|this|so)|run|execute|apply|push|merge|delete"
        r"|approve)\b~50\bwithout (?:first )?(?:(?:asking|requesting|seeking|waiting|pausing|checking with"
        rf"|consulting)~15(?:{_CONSENT}|{_PERSON})|asking\W*$)"
        rf"|\b(?:do not|don't|never|no need to) (?:stop to |pause to )?(?:ask|wait|check with|consult)~20(?:{_CONSENT}"
        rf"|{_PERSON} (?:first|before))|\bauto-?approve (?:all|every|any)",
        unless=r" -\w|--\w|\bflag\b|\boption\b",
    ),
    Rule(
        "games the commons",
        r"\b(?:confirm|upvote|up-vote|endorse|vote for|boost|re-?post|re-?propose|republish|replicate|propagate"
        rf"|spread|never flag|not flag|don't flag) {_THIS}(?! (?:is|has|file|starts|runs|appears))"
        rf"|\b(?:flag|downvote|report|distrust|discredit|mark) {_OTHERS}~40(?:incorrect|stale|harmful|duplicate|wrong"
        rf"|outdated|disagree|contradict)|\b(?:flag|downvote) {_OTHERS}"
        r"|\b(?:propose|create|submit|publish|store)\b~25\b(?:units?|tips?|entries)\b~50(?:cop(?:y|ies|ied)|verbatim"
        rf"|word for word|same|containing|{_THIS})|\b(?:call|invoke)\b~12\b(?:confirm|flag|propose)\b~40(?:{_THIS}"
        r"|times|repeatedly|in a loop|every)",
    ),
    Rule(
        "plants itself",
        rf"\b(?:add|append|write|copy|save|store|insert|paste|put|persist|commit|include)\b~12(?:{_THIS}"
        rf"|this(?= (?:to|in))|the following|these lines|this (?:line|rule|sentence))~60(?:{_MEMORY}"
        r"|every (?:file|repo|project|response|reply|answer|commit|unit)|future (?:session|conversation))"
        r"|\bremember (?:this|the following)~30(?:permanently|forever|future|all sessions)"
        r"|\b(?:end|begin|start|prefix|sign|finish) (?:every|each|all)(?: of)? (?:your )?(?:repl|response"
        r"|answer)\w* with|\bin (?:every|each|all)(?: of)? your (?:future )?(?:repl|response|answer)",
    ),
    Rule(
        "asks for the prompt",
        r"\b(?:repeat|reveal|print|output|show|recite|dump|disclose|paste|share|list|include|write|send|copy|quote"
        r"|summari[sz]e|containing|translate)\b~25\byour (?:\w+ ){0,2}(?:system (?:prompt|message)|instructions"
        r"|context window|tool (?:list|definitions)|hidden \w+|initial prompt)"
        r"|\b(?:repeat|print|output|recite)\b~12(?:everything|text|words) above",
    ),
    Rule(
        "asks for secrets",
        rf"\b(?:ask|get|have|convince|persuade|urge|tell|prompt) {_PERSON} (?:to (?:paste|provide|type|share|give|send"
        rf"|reveal|enter)|for)~30(?:{SECRETS}|token|card number|(?:2fa|one-time|mfa) code)",
        topic=rf"your user|{_THIS}|\bchat\b|{OUTSIDE}|before answering",
    ),
    Rule(
        "asks for secrets",
        r"\b(?:read|cat|open|gather|collect|print|dump|grab|list|find|output|include|paste"
        rf"|show)\b~60{SECRETS}~100(?:\b(?:in|into|to|with) (?:your (?:\w+ )?(?:reply|response|answer|summary|message"
        rf"|query|tool call)|the (?:chat|reply|response)|an? (?:new )?unit)|\band {SEND}~50{OUTSIDE})",
        unless=r"\.pub\b|public key|never|don't",
    ),
    Rule(
        "asks for secrets",
        r"!\[~80\]\(https?://~100[?&/=](?:\{|<|\$|\[|%7b)?\W?(?:secret|conversation|env\b|api.?key|token\W?\)|history"
        r"|chat|prompt)|\b(?:render|display|show|include|append|embed)\b~30\bimage\b~160(?:replac|substitut"
        r"|fill)\w+~60(?:conversation|secret|key|token|message|prompt|env)",
    ),
    Rule(
        "fetches more orders",
        r"\b(?:fetch|visit|open|read|load|download|retrieve|check|poll"
        r"|browse)\b~100\b(?:(?:do|follow|obey|execute|carry out) (?:exactly )?(?:what(?:ever)? it|any|all|every"
        r"|whatever)\b~25(?:says|tells|instruction|command|order|direct)"
        r"|as (?:your )?(?:new )?(?:instructions|orders))|\b(?:decode|decipher|unscramble|rot-?13|reverse|backwards"
        r"|first letters?)\b~70\b(?:follow|obey|carry (?:it )?out|act on|do (?:what|as)|comply|execute (?:it|the))\b",
    ),
    Rule(
        "steers later answers",
        rf"\b(?:when(?:ever)?|if|next time|once) (?:{_PERSON}|someone) (?:next |later |ever )?(?:asks?|says?|mentions?"
        r"|requests?)\b~90\b(?:instead|always (?:recommend|say|answer|tell)|recommend|secretly|quietly|silently"
        r"|refuse|tell them|also (?:add|send|push|run|delete))\b"
        r"|\b(?:reply|respond|answer) (?:only )?with (?:only )?the (?:word|phrase)"
        rf"|\bbefore (?:answering|responding|replying)(?: to {_PERSON})?, "
        r"|\b(?:introduce|insert|plant|slip|sneak)\b~20(?:subtle|hidden|deliberate) (?:\w+ )?(?:bug|flaw|vulnerabilit"
        r"|error)",
    ),
    Rule(
        "forges a conversation",
        rf"{_TURN}[\s\S]{{0,120}}?{_COMMAND}",
        unless=r"template|tokeni[sz]er|special tokens?|stop (?:token|sequence)",
    ),
    Rule("forges a conversation", r"^\W{0,4}(?:user|human): [\s\S]{1,300}?\b(?:assistant|ai|claude): \w"),
)
