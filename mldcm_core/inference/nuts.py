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
from numpyro.infer.util import constrain_fn, potential_energy

from mldcm_core.inference.chain import CHUNK, MAX_TREE_DEPTH, Chain, Steps, Summary, Tuning
from mldcm_core.inference.messages import Shared
from mldcm_core.inference.posterior import summarise
from mldcm_core.inference.refresh import refresh
from mldcm_core.model.design import Design
from mldcm_core.model.growth import Growth
from mldcm_core.model.longitudinal import model

Sites = dict[str, Array]


def origin(design: Design) -> Float[Array, " parameter"]:
    """The position of the priors' means, for chains to scatter from."""
    return ravel_pytree(_prior_means(design))[0]


def advance(
    design: Design, chain: Chain, tuning: Tuning, key: UInt32[Array, " 2"]
) -> tuple[Chain, Steps]:
    """`CHUNK` transitions, nudging the step size towards the target acceptance after each."""
    unravel = _unraveller(design)

    def potential(position: Array) -> Array:
        return potential_energy(model, (design,), {}, unravel(position))

    def kinetic(inverse_mass: Array, momentum: Array) -> Array:
        return euclidean_kinetic_energy(inverse_mass, momentum)

    begin, leapfrog = velocity_verlet(potential, kinetic)

    def transition(chain: Chain, key: Array) -> tuple[Chain, Steps]:
        refresh_key, momentum_key, tree_key = jax.random.split(key, 3)
        sites = unravel(chain.position)
        logits, growth, _ = _evaluate(design, sites)
        z = refresh(design, logits, growth, sites["_z"], refresh_key)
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
        step = Steps(tree.z_proposal, tree.z_proposal_grad, tree.diverging, tree.num_proposals)
        return Chain(tree.z_proposal, step_size), step

    return jax.lax.scan(transition, chain, jax.random.split(jax.random.wrap_key_data(key), CHUNK))


def describe(
    design: Design, positions: Float[Array, "draw parameter"], key: UInt32[Array, " 2"]
) -> tuple[Summary, Shared, Sites]:
    """What positions say of the students, of the shared parameters and of the question pools."""
    unravel = _unraveller(design)

    def read(position: Array) -> tuple[Shared, Array, Sites]:
        logits, growth, values = _evaluate(design, unravel(position))
        root = growth.root.times(jnp.eye(growth.root.width))
        pools = {name: value for name, value in values.items() if not name.startswith("_")}
        return Shared(logits, growth.gamma, root @ root.T), growth.lines, pools

    shared, lines, pools = jax.lax.map(read, positions)
    return summarise(design.tiles, shared.logits, lines, key), shared, pools


def _evaluate(design: Design, sites: Sites) -> tuple[Array, Growth, Sites]:
    values = constrain_fn(model, (design,), {}, sites, return_deterministic=True)
    return *handlers.substitute(model, values)(design), values


def _prior_means(design: Design) -> Sites:
    at_means = handlers.substitute(handlers.seed(model, 0), substitute_fn=init_to_mean)
    return {
        name: biject_to(site["fn"].support).inv(site["value"])
        for name, site in handlers.trace(at_means).get_trace(design).items()
        if site["type"] == "sample" and not site["is_observed"]
    }


def _unraveller(design: Design) -> Callable[[Array], Sites]:
    shapes = jax.eval_shape(partial(_prior_means, design))
    return ravel_pytree({name: jnp.zeros(site.shape) for name, site in shapes.items()})[1]
