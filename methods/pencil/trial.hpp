#pragma once

#include "methods/pencil/trainer.hpp"

namespace phenoproof::pencil {

/// One trial of the search for the rejection cost: whether, after `steps` on partly shuffled labels, more
/// than a tenth of the cells are kept. Only that answer is used, so a `quick` trial ends once it is settled,
/// sheds the rejector units that have died, and refreshes the gradients of closed genes only every few steps.
bool keeps_noise(Trainer& trainer, size_t steps, bool quick);

}  // namespace phenoproof::pencil
