"""Non-printing characters that can disguise text. Each constant is the content of a regex character class."""

# Controls other than tab and newline, line separators, bidirectional overrides, tags, and bytes that were not UTF-8.
NONPRINTING_CHARACTERS = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\U000e0000-\U000e007f\ud800-\udfff"
NON_INLINE_CHARACTERS = f"\t\n{NONPRINTING_CHARACTERS}"
