"""What programs ask about the build. The GPU module is loaded at run time, and has no say here."""

cuda: str | None = None
hip: str | None = None
xpu: str | None = None
debug = False
