#pragma once

#include "methods/pencil/trainer.hpp"

namespace phenoproof::pencil {

/// One trial of the search for the rejection cost: whether, after `steps` on partly shuffled labels, more
/// than a tenth of the cells are kept. Only that answer is used, so a `quick` trial ends once it is settled,
/// and goes on without the genes and units that have died.
bool keeps_noise(Trainer& trainer, size_t steps, bool quick);

}  // namespace phenoproof::pencil
