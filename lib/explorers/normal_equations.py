"""Pictures for lesson 02, the normal equations."""

from functools import cache

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.optimize import minimize

from lib.explorers import Explorer, panels, slider
from lib.explorers.style import BLUE, GREEN, GREY, ORANGE

MOST_TERMS = 14


def polynomial_fit() -> Explorer:
    """A polynomial with p terms fitted to 20 noisy points on sin(πx)."""
    # The noise is drawn once, so σ scales the same points.
    rng = np.random.default_rng(5)
    x, x_test = np.linspace(-1, 1, 20), np.linspace(-1, 1, 400)
    noise, test_noise = rng.standard_normal(x.size), rng.standard_normal(x_test.size)
    truth, test_truth = np.sin(np.pi * x), np.sin(np.pi * x_test)
    # Legendre polynomials span the same curves as 1, x, x², … and are better conditioned.
    X, X_test = legvander(x, MOST_TERMS - 1), legvander(x_test, MOST_TERMS - 1)
    start = rng.standard_normal(MOST_TERMS)
    sizes = np.arange(1, MOST_TERMS + 1)

    figure, (fit, errors, path) = panels(3, width_ratios=[4, 3, 3])
    fit.plot(x_test, test_truth, "--", color=GREY, label="truth")
    (points,) = fit.plot([], [], "o", color=BLUE, label="data")
    (curve,) = fit.plot([], [], color=GREEN, label="fit")
    fit.set(xlim=(-1.05, 1.05), ylim=(-3, 3), xlabel="x", ylabel="y", title="Fitted curve")
    fit.legend(loc="upper left")
    (training,) = errors.plot([], [], "o-", color=BLUE, label="training")
    (test,) = errors.plot([], [], "s-", color=ORANGE, label="test")
    errors.set(xlim=(0.5, MOST_TERMS + 0.5), ylim=(0, 2), xticks=[1, 4, 7, 10, 13])
    errors.set(xlabel="p", title="Root-mean-square error")
    errors.legend(loc="upper left")
    path.set(yscale="log", xlim=(0, 30), ylim=(1e-8, 30), yticks=[1e-8, 1e-6, 1e-4, 1e-2, 1])
    path.set(xlabel="iteration", ylabel="distance to closed form", title="Optimiser's path")

    @cache
    def fits(sigma: float) -> tuple[np.ndarray, list[np.ndarray]]:
        y = truth + sigma * noise
        return y, [np.linalg.solve(X[:, :p].T @ X[:, :p], X[:, :p].T @ y) for p in sizes]

    def update(p: int, sigma: float) -> None:
        y, thetas = fits(sigma)
        points.set_data(x, y)
        curve.set_data(x_test, X_test[:, :p] @ thetas[p - 1])
        training.set_data(sizes, [_rms_error(X, y, theta) for theta in thetas])
        y_test = test_truth + sigma * test_noise
        test.set_data(sizes, [_rms_error(X_test, y_test, theta) for theta in thetas])
        # What is drawn here, unlike what is changed above, is wiped before the next call.
        errors.axvline(p, color=GREEN, linewidth=8, alpha=0.3, zorder=0)
        distances = np.linalg.norm(_descent(X[:, :p], y, start[:p]) - thetas[p - 1], axis=1)
        path.plot(np.maximum(distances, 1e-8), "o-", color=GREEN, markersize=4)

    controls = {
        "p": slider("terms p", 1, MOST_TERMS, 4),
        "sigma": slider("noise σ", 0.0, 1.0, 0.3, step=0.05),
    }
    alt = (
        "Three panels: a polynomial fitted to noisy points on a sine curve; training error, which "
        "falls with p, and test error, which turns up again; and the optimiser's distance to the "
        "closed form, which falls towards zero."
    )
    return Explorer(figure, update, controls, alt)


def _rms_error(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    return float(np.sqrt(np.mean((y - X[:, : theta.size] @ theta) ** 2)))


def _descent(X: np.ndarray, y: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The iterates of BFGS on ½‖y − Xθ‖², one a row."""

    def loss_and_gradient(theta: np.ndarray) -> tuple[float, np.ndarray]:
        residual = y - X @ theta
        return residual @ residual / 2, -X.T @ residual

    options = {"gtol": 1e-7, "return_all": True}
    return np.array(minimize(loss_and_gradient, start, jac=True, options=options).allvecs)
