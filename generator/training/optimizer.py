"""Adam, AdamW and SGD, by torch's own kernels. Its optimisers take over a second to import."""

from collections.abc import Sequence

import torch
from torch import Tensor

from generator.training.recipe import Recipe

ADAMS = {"adam": torch._fused_adam_, "adamw": torch._fused_adamw_}


class Optimizer:
    """Holds the weights and their gradients, each as views of one vector, to step all at once."""

    def __init__(self, initial: Sequence[Tensor], recipe: Recipe) -> None:
        self.recipe = recipe
        self.vector = torch.cat([tensor.flatten() for tensor in initial])
        self.gradient, self.mean, self.square = (torch.zeros_like(self.vector) for _ in range(3))
        self.weights, self.gradients = _views(self.vector, initial), _views(self.gradient, initial)
        self.steps, self.one = self.vector.new_zeros(()), self.vector.new_ones(())

    def step(self) -> None:
        """Leaves the gradients at zero."""
        rate, decay = self.recipe.learning_rate, self.recipe.weight_decay
        if self.recipe.optimizer == "sgd":
            torch._fused_sgd_(
                [self.vector],
                [self.gradient],
                momentum_buffer_list=[],
                lr=rate,
                weight_decay=decay,
                momentum=0,
                dampening=0,
                nesterov=False,
                maximize=False,
                is_first_step=False,
            )
        else:
            ADAMS[self.recipe.optimizer](
                [self.vector],
                [self.gradient],
                exp_avgs=[self.mean],
                exp_avg_sqs=[self.square],
                max_exp_avg_sqs=[],
                state_steps=[self.steps.add_(self.one)],
                lr=rate,
                weight_decay=decay,
                beta1=0.9,
                beta2=0.999,
                eps=1e-8,
                amsgrad=False,
                maximize=False,
            )
        self.gradient.zero_()


def _views(vector: Tensor, like: Sequence[Tensor]) -> list[Tensor]:
    parts = vector.split([tensor.numel() for tensor in like])
    return [part.view_as(tensor) for part, tensor in zip(parts, like, strict=True)]
