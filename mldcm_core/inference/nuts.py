"""NumPyro's NUTS on the model, a few draws a call, with the answers as arguments.

NumPyro's own `MCMC` closes over the data, which would compile children's answers into the cached
program and recompile for every class.
"""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array
from jax.flatten_util import ravel_pytree
from jaxtyping import Float, UInt32
from numpyro import handlers
from numpyro.distributions import biject_to
from numpyro.infer import init_to_mean
from numpyro.infer.hmc_util import (
    IntegratorState,
    build_tree,
    euclidean_kinetic_energy,
    velocity_verlet,
)
from numpyro.infer.util import constrain_fn, potential_energy

from mldcm_core.inference.chain import CHUNK, Chain, Steps, Summary, Tuning
from mldcm_core.inference.messages import Shared
from mldcm_core.inference.posterior import summarise
from mldcm_core.model.design import Design
from mldcm_core.model.longitudinal import model

MAX_TREE_DEPTH = 9
_RANDOM = "threefry2x32"


def _sites(design: Design) -> dict[str, Array]:
    feasible = handlers.substitute(handlers.seed(model, 0), substitute_fn=init_to_mean)
    trace = handlers.trace(feasible).get_trace(design)
    return {
        name: biject_to(site["fn"].support).inv(site["value"])
        for name, site in trace.items()
        if site["type"] == "sample" and not site["is_observed"]
    }


def flattening(design: Design) -> tuple[int, Callable[[Array], dict[str, Any]]]:
    """The length of a position, and the function that splits one into the model's sites."""
    shapes = jax.eval_shape(_sites, design)
    flat, unravel = ravel_pytree({name: jnp.zeros(site.shape) for name, site in shapes.items()})
    return len(flat), unravel


def origin(design: Design) -> Float[Array, " parameter"]:
    """A position where every prior is comfortable, for chains to scatter from."""
    return ravel_pytree(_sites(design))[0]


def advance(
    design: Design, chain: Chain, tuning: Tuning, key: UInt32[Array, " 2"]
) -> tuple[Chain, Steps]:
    """`CHUNK` transitions, nudging the step size towards the target acceptance after each."""
    _, unravel = flattening(design)

    def potential(position: Array) -> Array:
        return potential_energy(model, (design,), {}, unravel(position))

    def kinetic(inverse_mass: Array, momentum: Array) -> Array:
        return euclidean_kinetic_energy(inverse_mass, momentum)

    _, leapfrog = velocity_verlet(potential, kinetic)

    def transition(chain: Chain, key: Array) -> tuple[Chain, Steps]:
        momentum_key, tree_key = jax.random.split(key)
        momentum = jax.random.normal(momentum_key, chain.position.shape) / tuning.scale
        start = IntegratorState(chain.position, momentum, chain.potential, chain.gradient)
        # A new chain has no gradient yet: one step from an "impossible" start supplies it.
        depth = jnp.where(chain.potential > 1e29, 1, tuning.depth)
        tree = build_tree(
            leapfrog,
            kinetic,
            start,
            tuning.scale**2,
            chain.step_size,
            tree_key,
            max_tree_depth=(depth, MAX_TREE_DEPTH),
        )
        accepted = tree.sum_accept_probs / tree.num_proposals
        step_size = chain.step_size * jnp.exp(tuning.gain * (accepted - tuning.target))
        moved = Chain(tree.z_proposal, tree.z_proposal_pe, tree.z_proposal_grad, step_size)
        return moved, Steps(moved.position, moved.gradient, tree.diverging, tree.num_proposals)

    keys = jax.random.split(jax.random.wrap_key_data(key, impl=_RANDOM), CHUNK)
    return jax.lax.scan(transition, chain, keys)


def describe(
    design: Design, positions: Float[Array, "draw parameter"], key: UInt32[Array, " 2"]
) -> tuple[Summary, Shared, dict[str, Array]]:
    """Turn positions into what they say of the students, the shared parameters and the pools."""
    _, unravel = flattening(design)

    def read(position: Array) -> tuple[Shared, Array, dict[str, Array]]:
        values = constrain_fn(model, (design,), {}, unravel(position))
        logits, growth = handlers.substitute(model, values)(design)
        root = growth.root.times(jnp.eye(growth.root.width))
        pools = {name: value for name, value in values.items() if value.ndim == 0}
        return Shared(logits, growth.gamma, root @ root.T), growth.lines, pools

    shared, lines, pools = jax.lax.map(read, positions)
    return summarise(design.tiles, shared.logits, lines, key), shared, pools
