from mlfs.io.reading_options import ReadingOptions, flag_text, merged, with_role, words_of

__all__ = ["ReadingOptions", "flag_text", "merged", "with_role", "words_of"]
