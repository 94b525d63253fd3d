/* Finding the leaves with which the isotropic circuit runs a given rule. */
#pragma once

#include "kernel/circuit.h"

/* `next` is a rule_phase's table, and must be isotropic. */
void isotropic_fit(struct circuit *circuit, const uint8_t next[512]);
