from verification.text.languages.detect import detect
from verification.text.languages.pack import LANGUAGES, Language, alternation, every_pattern, every_word, language

__all__ = ["LANGUAGES", "Language", "alternation", "detect", "every_pattern", "every_word", "language"]
