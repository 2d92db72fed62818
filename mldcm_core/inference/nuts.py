"""NumPyro's NUTS on the model, a few draws a call, with the answers as arguments.

NumPyro's own `MCMC` closes over the data, which would compile children's answers into the cached
program and recompile for every class.
"""

from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp
from jax import Array
from jax.flatten_util import ravel_pytree
from jaxtyping import Float, UInt32
from numpyro import handlers
from numpyro.distributions import biject_to
from numpyro.infer import init_to_mean
from numpyro.infer.hmc_util import build_tree, euclidean_kinetic_energy, velocity_verlet
from numpyro.infer.util import potential_energy

from mldcm_core.inference.chain import CHUNK, MAX_TREE_DEPTH, Chain, Steps, Summary, Tuning
from mldcm_core.inference.levels import refresh, sharpen
from mldcm_core.inference.messages import Shared
from mldcm_core.inference.posterior import summarise, summary_of
from mldcm_core.model.design import Design, Variant
from mldcm_core.model.longitudinal import STRUCTURES, Draw, model, prior

Sites = dict[str, Array]


def origin(variant: Variant, design: Design) -> Float[Array, " parameter"]:
    """The position of the priors' means, for chains to scatter from."""
    return ravel_pytree(_prior_means(variant, design))[0]


def advance(
    variant: Variant, design: Design, chain: Chain, tuning: Tuning, key: UInt32[Array, " 2"]
) -> tuple[Chain, Steps]:
    """`CHUNK` transitions, nudging the step size towards the target acceptance after each."""
    unravel = _unraveller(variant, design)

    @jax.jit
    def potential(position: Array) -> Array:
        return potential_energy(model, (variant, design), {}, unravel(position))

    def kinetic(inverse_mass: Array, momentum: Array) -> Array:
        return euclidean_kinetic_energy(inverse_mass, momentum)

    begin, leapfrog = velocity_verlet(potential, kinetic)

    def transition(chain: Chain, key: Array) -> tuple[Chain, Steps]:
        refresh_key, momentum_key, tree_key = jax.random.split(key, 3)
        position = chain.position
        if STRUCTURES[variant.model].own_levels:
            sites = unravel(position)
            z = refresh(design, _evaluate(variant, design, sites)[0], refresh_key)
            position = ravel_pytree(sites | {"_z": z})[0]
        momentum = jax.random.normal(momentum_key, position.shape) / tuning.scale
        tree = build_tree(
            leapfrog,
            kinetic,
            begin(position, momentum),
            tuning.scale**2,
            chain.step_size,
            tree_key,
            max_tree_depth=(tuning.depth, MAX_TREE_DEPTH),
        )
        accepted = tree.sum_accept_probs / tree.num_proposals
        step_size = chain.step_size * jnp.exp(tuning.gain * (accepted - tuning.target))
        step = Steps(tree.z_proposal, tree.z_proposal_grad, tree.diverging)
        return Chain(tree.z_proposal, step_size), step

    keys = jax.random.wrap_key_data(key, impl="philox4x32")
    return jax.lax.scan(transition, chain, jax.random.split(keys, CHUNK))


def describe(
    variant: Variant,
    design: Design,
    positions: Float[Array, "draw parameter"],
    key: UInt32[Array, " 2"],
) -> tuple[Summary, tuple[Shared, Sites]]:
    """What positions say of the students, of the shared parameters and of the priors' own."""
    unravel = _unraveller(variant, design)

    def one_draw(position: Array, key: Array) -> tuple[Summary, tuple[Shared, Sites]]:
        draw, values = _evaluate(variant, design, unravel(position))
        gamma, offsets, root = draw.population
        square = root.times(jnp.eye(root.width))
        shared = Shared(*draw.answering, gamma, offsets, square @ square.T)
        pools = {name: value for name, value in values.items() if not name.startswith("_")}
        finer = partial(sharpen, design, draw) if STRUCTURES[variant.model].own_levels else None
        return summary_of(variant, design, draw.answering, draw.effects, key, finer), (
            shared,
            pools,
        )

    return summarise(one_draw, positions, key)


def _evaluate(variant: Variant, design: Design, sites: Sites) -> tuple[Draw, Sites]:
    def constrained(site: dict) -> Array | None:
        free = sites.get(site["name"])
        return None if free is None else biject_to(site["fn"].support)(free)

    with handlers.trace() as trace, handlers.substitute(substitute_fn=constrained):
        draw = prior(variant, design)
    return draw, {name: site["value"] for name, site in trace.items()}


def _prior_means(variant: Variant, design: Design) -> Sites:
    at_means = handlers.substitute(prior, substitute_fn=init_to_mean)
    return {
        name: biject_to(site["fn"].support).inv(site["value"])
        for name, site in handlers.trace(at_means).get_trace(variant, design).items()
        if site["type"] == "sample" and not site["is_observed"]
    }


def _unraveller(variant: Variant, design: Design) -> Callable[[Array], Sites]:
    shapes = jax.eval_shape(partial(_prior_means, variant, design))
    return ravel_pytree({name: jnp.zeros(site.shape) for name, site in shapes.items()})[1]
