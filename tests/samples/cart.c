#define LIMIT 10

typedef struct {
    int size;
} cart_t;

struct line { int (*price)(void); };
static int *add(cart_t *cart);

/* Adds one. */
static int * __init
add(cart_t *cart)
{
#ifdef CHECKED
    if (cart && cart->size) {
#else
    if (cart) {
#endif
        for_each_line(cart) { puts("}"); }
    }
}

SYSCALL_DEFINE1(empty, int, fd)
{
    return 0;
}
