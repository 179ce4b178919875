from mlfs.io.options import ReadingOptions as Reading

__all__ = ["Reading"]
