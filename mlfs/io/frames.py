from mlfs.data.frames import encode_frame, label_matrix

__all__ = ["encode_frame", "label_matrix"]
