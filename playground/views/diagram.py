"""The network as a diagram: a thumbnail for each unit and an edge for each weight."""

import math

import numpy as np

from playground.learn import Array
from playground.learn.losses import sigmoid
from playground.learn.network import layer_scores
from playground.study import Study
from playground.text import text
from playground.views import scene, words
from playground.views.plane import Plane
from playground.views.playback import Playback
from playground.views.scene import Json

THUMBNAIL_CELLS = 450_000  # over all units and frames
SHOWN_FEATURES = 16


def diagram(study: Study, plane: Plane, playback: Playback) -> Json | None:
    run = playback.run
    model = run.model
    if model.is_linear:
        return None
    thetas = run.history.thetas[playback.steps]
    size = min(26, max(8, math.isqrt(THUMBNAIL_CELLS // (len(thetas) * sum(model.sizes[1:])))))
    points, shape = plane.grid(size)
    X = run.features(points)
    weights = model.layers(thetas)
    with np.errstate(all="ignore"):
        scores = [
            layer_scores(*pair) for pair in zip(model.forward(thetas, X)[0], weights, strict=True)
        ]

    def thumbnails(values: Array) -> Json:
        sheets = np.nan_to_num(values).mT.reshape(len(values), -1, *shape)
        return scene.field(sheets, plane.extent, resolution=24)

    features = X[:, 1 : SHOWN_FEATURES + 1]
    value = model.activation.value
    # Blue below an activation's middle, orange above; ReLU has no below.
    middle = float(value(np.zeros(1))[0])
    hidden_ramp = scene.ramp(-4, 4, lambda z: np.clip((value(z) - middle) / (1 - middle), -1, 1))
    names = words.term_names(run)
    columns = [
        {
            "field": thumbnails(
                (features / np.maximum(np.abs(features).max(axis=0), 1e-300))[None]
            ),
            "ramp": scene.ramp(-1, 1, lambda z: z),
            "names": names[:SHOWN_FEATURES],
        }
    ]
    for depth, (z, layer) in enumerate(zip(scores, weights, strict=True), start=1):
        is_last = depth == len(weights)
        units = [words.unit_name(run, depth, unit) for unit in range(z.shape[-1])]
        columns.append(
            {
                "field": thumbnails(z),
                "ramp": scene.ramp(-8, 8, lambda z: 2 * sigmoid(z) - 1) if is_last else hidden_ramp,
                "names": units,
                "sources": names,
                "weights": np.clip(layer, -scene.FAR, scene.FAR).astype(np.float32),
            }
        )
        names = units
    layer_ = {"kind": "network", "columns": columns, "colors": ["class0", "class1"]}
    title = text("stage.network_scaled" if study.settings.scale else "stage.network")
    unit = scene.axis("", (0, 1))
    return scene.panel("network", "middle", unit, unit, [layer_], title=title, bare=True)
