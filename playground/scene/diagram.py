"""The network as a diagram: a thumbnail for each unit and an edge for each weight."""

import math

import numpy as np

from playground.experiment.results import Results
from playground.learn import Array
from playground.scene import parts
from playground.scene.names import term_names, unit_name
from playground.scene.parts import Json
from playground.scene.plane import Plane
from playground.scene.playback import Playback
from playground.scene.shading import output_ramp
from playground.text import text

THUMBNAIL_CELLS = 450_000  # over all units and frames
SHOWN_FEATURES = 16


def diagram(results: Results, plane: Plane, playback: Playback) -> Json:
    run = playback.run
    network = run.network
    thetas = run.history.thetas[playback.steps]
    size = min(26, max(8, math.isqrt(THUMBNAIL_CELLS // (len(thetas) * sum(network.sizes[1:])))))
    points, shape = plane.grid(size)
    X = run.features(points)
    weights = network.layers(thetas)
    with np.errstate(all="ignore"):
        scores = [
            network.layer_scores(*pair)
            for pair in zip(network.forward(thetas, X)[0], weights, strict=True)
        ]

    def thumbnails(values: Array) -> Json:
        sheets = np.nan_to_num(values).mT.reshape(len(values), -1, *shape)
        return parts.field(sheets, plane.extent, resolution=24)

    features = np.nan_to_num(X[:, 1 : SHOWN_FEATURES + 1])
    value = network.activation.value
    # Blue below an activation's middle, orange above; ReLU has no below.
    middle = float(value(np.zeros(1))[0])
    hidden_ramp = parts.ramp(-4, 4, lambda z: np.clip((value(z) - middle) / (1 - middle), -1, 1))
    names = term_names(run)
    columns = [
        {
            "field": thumbnails(
                (features / np.maximum(np.abs(features).max(axis=0), 1e-300))[None]
            ),
            "ramp": parts.ramp(-1, 1, lambda z: z),
            "names": names[:SHOWN_FEATURES],
        }
    ]
    for depth, (z, layer) in enumerate(zip(scores, weights, strict=True), start=1):
        is_last = depth == len(weights)
        units = [unit_name(run, depth, unit) for unit in range(z.shape[-1])]
        columns.append(
            {
                "field": thumbnails(z),
                "ramp": output_ramp(run, playback.threshold) | {"reads": None}
                if is_last
                else hidden_ramp,
                "names": units,
                "sources": names,
                "weights": np.clip(layer, -parts.FAR, parts.FAR).astype(np.float32),
            }
        )
        names = units
    layer_ = {"kind": "network", "columns": columns, "colors": ["class0", "class1"]}
    title = text("stage.network_scaled" if results.settings.scale else "stage.network")
    unit = parts.axis("", (0, 1))
    return parts.panel("network", "middle", unit, unit, [layer_], title=title, bare=True)
