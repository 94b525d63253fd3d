#include "cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/number.h"

/* The alternate screen, with no cursor and no line wrap. */
static const char enter_codes[] = "\033[?1049h\033[?25l\033[?7l";
static const char leave_codes[] = "\033[?2026l\033[m\033[?7h\033[?25h\033[?1049l";

/* SIGINT, SIGTERM and SIGHUP end the run in good order: see interrupt.h. */
static const int handled_signals[] = {SIGWINCH, SIGCONT, SIGTSTP, SIGQUIT, SIGABRT, SIGSEGV, SIGBUS, SIGXCPU};

enum { ESCAPE = 033, MAX_SIDE = 4096 };

static struct {
    int keyboard;
    struct termios modes_before;
    struct sigaction actions_before[COUNT_OF(handled_signals)];
    volatile sig_atomic_t was_disturbed;
} terminal;

static bool write_all(const void *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        ssize_t written = write(STDOUT_FILENO, (const char *)bytes + done, count - done);
        if (written >= 0)
            done += written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

static void enter(void)
{
    struct termios modes = terminal.modes_before;
    modes.c_lflag &= ~(ICANON | ECHO);
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
    tcsetattr(terminal.keyboard, TCSANOW, &modes);
    write_all(enter_codes, sizeof enter_codes - 1);
}

static void leave(void)
{
    write_all(leave_codes, sizeof leave_codes - 1);
    tcsetattr(terminal.keyboard, TCSANOW, &terminal.modes_before);
}

/* The signal has its usual effect on a restored terminal. Only a suspend comes back from that. */
static void on_signal(int number)
{
    int errno_before = errno;
    if (number != SIGWINCH && number != SIGCONT) {
        struct sigaction ours;
        leave();
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
        (void)raise(number);
        sigaction(number, &ours, NULL);
        enter();
    }
    terminal.was_disturbed = true;
    errno = errno_before;
}

bool terminal_take(struct lifegen_error *error)
{
    /* Standard input may have carried the pattern. */
    const char *name = isatty(STDIN_FILENO) ? NULL : ttyname(STDOUT_FILENO);
    terminal.keyboard = name ? open(name, O_RDONLY | O_NOCTTY | O_CLOEXEC) : dup(STDIN_FILENO);
    if (terminal.keyboard < 0 || tcgetattr(terminal.keyboard, &terminal.modes_before) != 0) {
        error_set(error, LIFEGEN_FAILED, "cannot read keys from the terminal: %s; use --save FILE", strerror(errno));
        close(terminal.keyboard);
        return false;
    }
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_NODEFER | SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
        sigaction(handled_signals[i], NULL, &terminal.actions_before[i]);
        if (terminal.actions_before[i].sa_handler != SIG_IGN)
            sigaction(handled_signals[i], &action, NULL);
    }
    enter();
    return true;
}

void terminal_give_back(void)
{
    leave();
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++)
        sigaction(handled_signals[i], &terminal.actions_before[i], NULL);
    close(terminal.keyboard);
}

struct terminal_size terminal_size(void)
{
    struct winsize size = {0};
    /* A serial line has no size. */
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || !size.ws_col || !size.ws_row)
        return (struct terminal_size){80, 24};
    return (struct terminal_size){min_int(size.ws_col, MAX_SIDE), min_int(size.ws_row, MAX_SIDE)};
}

bool terminal_was_disturbed(void)
{
    if (!terminal.was_disturbed)
        return false;
    terminal.was_disturbed = false;
    return true;
}

static int next_byte(int timeout_ms)
{
    if (poll(&(struct pollfd){.fd = terminal.keyboard, .events = POLLIN}, 1, timeout_ms) <= 0)
        return KEY_NONE;
    unsigned char byte = 0;
    ssize_t count = read(terminal.keyboard, &byte, 1);
    return count == 1 ? byte : count < 0 && (errno == EINTR || errno == EAGAIN) ? KEY_NONE : KEY_HANG_UP;
}

int terminal_wait_for_key(double seconds)
{
    int key = next_byte(seconds > 0 ? 1 + (int)(seconds * 1000) : 0);
    if (key != ESCAPE)
        return key;
    /* Arrows are ESC [ A to D, or ESC O A to D. Other sequences are read to their last letter and dropped. */
    key = next_byte(0);
    if (key != '[' && key != 'O')
        return key;
    do
        key = next_byte(0);
    while (key >= ' ' && key < '@');
    return key >= 'A' && key <= 'D' ? KEY_UP + key - 'A' : KEY_NONE;
}

bool terminal_write(struct buffer *buffer, struct lifegen_error *error)
{
    size_t size = buffer->size;
    buffer->size = 0;
    return buffer_check(buffer, error) &&
           (write_all(buffer->bytes, size) || fail_run(error, "cannot write to the terminal: %s", strerror(errno)));
}
