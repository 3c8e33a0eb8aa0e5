"""Types for the annotations of code that was written for TorchScript."""

from typing import Any, Dict, List, Optional, Tuple  # noqa: UP035

__all__ = ["BroadcastingList1", "BroadcastingList2", "BroadcastingList3"]
__all__ += ["Any", "Dict", "List", "Optional", "Tuple"]

BroadcastingList1 = BroadcastingList2 = BroadcastingList3 = list
