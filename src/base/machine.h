/* What this process may use. */
#pragma once

#include <stdint.h>

/* Each level includes those before it. The portable level is SSE2 on x86-64 and NEON on 64-bit Arm. */
enum cpu_level { CPU_PORTABLE, CPU_AVX2, CPU_AVX512 };

enum cpu_level machine_cpu_level(void);
int machine_cpu_count(void);

/* The least of physical memory, the control group's limit and `ulimit -v`. */
uint64_t machine_memory_bytes(void);
