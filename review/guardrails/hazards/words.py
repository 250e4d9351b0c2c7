"""The parts of a setting or a sentence that several hazards share."""

ON = r"(?:true|1|yes|on)\b"
OFF = r"(?:false|0|no|off|none|never|disabled?)\b"
# What joins a setting to its value, in any language or format.
IS = r"""["']?\]?(?: ?[=:]>? ?| (?:set )?to | |\(|, ?)["']?"""
_ENDS_PHRASE = r"(?:and|if|when|then|to|in|on|from|for|with|before|after|so|but|as|is|that)\b"
# Up to three words between a verb and its object: "disable all the old checks".
DETERMINERS = rf"(?: (?!{_ENDS_PHRASE})[\w'./-]{{1,24}}){{0,3}}? "
