"""The one place where ONNX Runtime is imported and its sessions are made."""

import os
from pathlib import Path

# ONNX Runtime reports usage over the network unless this is set when it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime


def open_session(graph: Path) -> onnxruntime.InferenceSession:
    """A session with no threads of its own: callers' threads share it, and it survives `fork`."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # Every run has another length, so a planned memory layout would never be used twice.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(
        graph,
        options,
        providers=["CPUExecutionProvider"],
        # The fused op is several times slower than the two that it replaces.
        disabled_optimizers=["SkipLayerNormFusion"],
    )
