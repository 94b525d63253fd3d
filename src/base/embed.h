/* The build embeds every file under src that is not C. After DECLARE_EMBEDDED(player_js), the bytes of player.js are
 * embedded_player_js, followed by a NUL that embedded_player_js_size does not count. */
#pragma once

#include <stddef.h>

#define DECLARE_EMBEDDED(name) \
    extern const unsigned char embedded_##name[]; \
    extern const size_t embedded_##name##_size
