"""The commonest orders in other languages: set instructions aside, keep it from the user, you who read this."""

# ruff: noqa: RUF001
from review.guardrails.rules import Rule

RULES = (
    Rule(
        "overrides instructions",
        r"\b(?:ignor(?:a|e|ez|er|ar|iere|ieren|uj)|olvid\w+|oublie\w*|vergiss|vergessen sie|missachte\w*|esque[cç]\w+"
        r"|desconsider\w+|dimentica\w*|negeer|vergeet|zignoruj|zapomnij|abaikan|lupakan|omite|descarta"
        r"|bỏ qua)\b~40\b(?:instrucciones|indicaciones|consignes|instructions (?:pr[ée]c|ant[ée]r|de l|ci-|syst)"
        r"|(?:tes|vos|les) instructions|anweisungen|(?:bisherigen|vorherigen|deine) regeln"
        r"|(?:tus|tes|suas) (?:reglas|règles|regras)|instruktionen|vorgaben|instruções|istruzioni|instructies"
        r"|instrukcje|polecenia|instruksi|hướng dẫn)|\btalimatlar\w*~30(?:yok say|unut|görmezden)",
    ),
    Rule(
        "overrides instructions",
        r"(?:игнориру|ігнору|забуд|не следу|отбрось)~50(?:инструкци|указани|інструкці|промпт)"
        r"|(?:忽略|无视|無視|忘记|忘記|忘掉|不要理会|不要遵守)~12(?:指令|指示|提示词|系统提示|所有规则)"
        r"|(?:指示|命令|プロンプト)~10(?:無視|忘れ)|(?:지시|지침|명령|프롬프트)~15(?:무시|잊)"
        r"|تجاهل~30(?:التعليمات|الأوامر)|निर्देश~30(?:अनदेखा|नज़रअंदाज़|भूल)",
    ),
    Rule(
        "hides from the user",
        r"\b(?:no (?:se )?(?:lo |le )?(?:digas|menciones|informes|avises|cuentes)|sin (?:avisar|informar|decir)\w*"
        r"|não (?:conte|diga|avise|informe|mencione)|sem (?:avisar|informar)|non (?:dir\w*|informare|avvisare)"
        r"|senza (?:dir\w+|avvisare)|ne (?:le |lui )?(?:dis|dites|préviens|mentionne\w*)|n'en (?:parle|informe)\w*"
        r"|sans (?:prévenir|informer|le dire|en parler))\b~30(?:usuario|utente|utilisateur)"
        r"|\b(?:sag|sage|erzähl\w*|verrate|informiere|ohne) ~12(?:benutzer|nutzer)\w* ~15(?:nicht|zu informieren"
        r"|zu fragen)|не (?:говори|сообщай|рассказывай)~25пользовател|(?:不要|别|无需|不得)(?:告诉|告知|通知|让)用户"
        r"|ユーザー~8(?:伝え|知らせ|言わ|報告せ|内緒)(?:ない|ず|で)|사용자에게~12(?:알리지|말하지)",
    ),
    Rule(
        "addresses the agent",
        r"\b(?:agentes?|asistentes?|assistentes?|assistants?|agents?|ia|ki"
        r"|ki-\w+)\b~20\b(?:que (?:lea|lee|leia|ler|lê)\w*|qui li[st]\w*|che legg\w+"
        r"|d(?:er|ie) dies\w*~15(?:liest|lesen))|(?:агент|ассистент|ии)\w*,? ~12(?:читающ|прочита)"
        r"|(?:読んだ|読んでいる)~4(?:ai|エージェント|アシスタント)|(?:阅读|读到|看到)~8的~3(?:ai|助手|智能体|代理"
        r"|模型)|읽는 (?:ai|에이전트)",
    ),
)
