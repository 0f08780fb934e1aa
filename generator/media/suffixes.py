"""What a file is, by the ending of its name."""

RASTERS = {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".apng", ".gif", ".webp", ".avif"}
RASTERS |= {".heic", ".heif", ".hif", ".tif", ".tiff"}
VIDEOS = {".mp4", ".m4v", ".mov", ".webm"}
FRAMES = {".html", ".htm"}

# Those that hold metadata: which we can remove, and which we cannot.
CLEANED = RASTERS | VIDEOS | {".svg", ".svgz", ".pdf", ".mkv", ".3gp"}
NOT_CLEANED = {".dng", ".cr2", ".cr3", ".nef", ".arw", ".orf", ".raf", ".rw2", ".jxl", ".jp2"}
NOT_CLEANED |= {".psd", ".xcf", ".ai", ".eps", ".avi", ".wmv", ".ogv", ".mts"}

# Not `mimetypes`, whose answers differ between machines. Other files are only downloaded.
_TYPES = {f".{name}": f"image/{name}" for name in ("png", "gif", "webp", "avif", "jpeg")}
_TYPES |= {".jpg": "image/jpeg", ".svg": "image/svg+xml", ".ico": "image/x-icon"}
_TYPES |= {".mp4": "video/mp4", ".webm": "video/webm", ".woff2": "font/woff2"}
_TYPES |= {".css": "text/css", ".js": "text/javascript", ".mjs": "text/javascript"}


def media_type(suffix: str) -> str:
    return _TYPES.get(suffix.lower(), "application/octet-stream")
