/* Prints the best classes of images, from several threads: classify MODEL.pt2 IMAGE.ppm... */
#include <c10lite/c10lite.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { THREADS = 4, BEST = 5, NAME_LENGTH = 40 };

static c10l_program *program; /* all threads share its weights */
static char **paths;
static int path_count;
static atomic_int next_path, failures;

/* A binary PPM as [height, width, 3] bytes, or NULL. The scope owns the result. */
static c10l_tensor *read_image(const char *path) {
    FILE *file = fopen(path, "rb");
    int width, height, most;
    /* NOLINTNEXTLINE(cert-err34-c, bugprone-unchecked-*): five digits cannot overflow */
    const bool has_header = file && fscanf(file, "P6 %5d %5d %5d%*c", &width, &height, &most) == 3;
    c10l_tensor *pixels = NULL;
    if (has_header && most == 255)
        pixels =
            c10l_defer(c10l_empty_with((int64_t[]){height, width, 3}, 3, C10L_UINT8, C10L_CPU));
    const size_t bytes = pixels ? (size_t)c10l_numel(pixels) : 0;
    const bool is_whole = bytes > 0 && fread(c10l_data(pixels), 1, bytes, file) == bytes;
    if (file)
        fclose(file);
    if (!is_whole)
        c10l_fail(C10L_ERROR_IO, "cannot read it as a binary PPM of 8 bits");
    return is_whole ? pixels : NULL;
}

/* A call that is given NULL fails and keeps the first error, so one check serves for the chain. */
static c10l_status classify(c10l_session *session, const char *path) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *pixels = read_image(path);
    const c10l_tensor_list *outputs = c10l_defer(c10l_session_run(session, &pixels, 1));
    c10l_tensor *scores = c10l_defer(c10l_tensor_list_get(outputs, 0));
    c10l_tensor *names = c10l_defer(c10l_tensor_list_get(outputs, 1));
    float score[BEST];
    char name[BEST][NAME_LENGTH];
    /* These fail unless the model's results have the size of these arrays. */
    scores = c10l_defer(c10l_reshape(scores, (int64_t[]){BEST}, 1));
    names = c10l_defer(c10l_reshape(names, (int64_t[]){BEST, NAME_LENGTH}, 2));
    if (c10l_tensor_to_data(scores, score, C10L_FLOAT32) ||
        c10l_tensor_to_data(names, name, C10L_UINT8))
        return c10l_last_error();
    for (int i = 0; i < BEST; i++)
        printf("%s: %5.1f%% %.*s\n", path, 100.0 * score[i], NAME_LENGTH, name[i]);
    return C10L_OK;
}

static void *work(void *unused) {
    c10l_session *session = c10l_session_new(program);
    for (int i = next_path++; i < path_count; i = next_path++) {
        if (classify(session, paths[i]) != C10L_OK) {
            fprintf(stderr, "%s: %s\n", paths[i], c10l_last_error_message());
            failures++;
        }
    }
    c10l_release(session);
    return unused;
}

int main(int argc, char **argv) {
    if (argc < 3 || !(program = c10l_program_load(argv[1]))) {
        fprintf(stderr, "%s\n",
                argc < 3 ? "usage: classify MODEL.pt2 IMAGE.ppm..." : c10l_last_error_message());
        return 1;
    }
    paths = argv + 2, path_count = argc - 2;
    pthread_t threads[THREADS - 1];
    int started = 0;
    while (started < THREADS - 1 && pthread_create(&threads[started], NULL, work, NULL) == 0)
        started++;
    work(NULL);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    c10l_release(program);
    return failures > 0;
}
