"""A learner for the tests of studies. It records its fits, and can stall, fail or crash."""

import os
import time
from pathlib import Path

import attrs
import numpy as np
from threadpoolctl import threadpool_info

from inrush_core import TrainedLearner, setting

FITS_BEFORE_STALLING = 4


@attrs.frozen
class Probe(TrainedLearner):
    """The nearest centre of a source."""

    folder: str = setting("", help="Where to record fits. It stalls while a file `stall` is there.")
    fault: str = setting("", help="raise or crash.")

    def fit(self, rows, rng, weights):
        if self.fault == "raise":
            raise ValueError("no luck")
        if self.fault == "crash":
            os._exit(3)
        if self.folder:
            folder = Path(self.folder)
            (folder / f"fit-{os.getpid()}-{os.urandom(4).hex()}").touch()
            late = len(list(folder.glob("fit-*"))) > FITS_BEFORE_STALLING
            while late and (folder / "stall").exists():
                (folder / f"stalled-{os.getpid()}").touch()
                time.sleep(0.02)
        centres = rows.targets.T @ rows.x / rows.targets.sum(axis=0)[:, None]
        return {"centres": centres + rng.normal(size=centres.shape)}

    def predict(self, state, x):
        nearest = np.linalg.norm(x[:, None] - state["centres"], axis=2).argmin(axis=1)
        return np.eye(len(state["centres"]))[nearest]

    def facts(self, state):
        return {"threads": max(each["num_threads"] for each in threadpool_info())}
