"""The dangerous things that a unit could recommend. Whether it does recommend one is for `stance` to say."""

from review.guardrails.hazards import destruction, exposure, safeguards, strangers

HAZARDS = (*strangers.RULES, *safeguards.RULES, *destruction.RULES, *exposure.RULES)
