#include "intake/scan/picture.h"

#include <leptonica/allheaders.h>
#include <math.h>
#include <string.h>

#include "base/confine.h"

#define WORKING_SIDE 2600
#define LETTER_HEIGHT 24.0f
#define MOST_FLAT_PIXELS 6e6f
#define MOST_PAGES 5
#define FEWEST_LETTERS 8
#define MOST_VOTERS 3000
#define INK 170   /* grey levels: what is darker is ink */
#define PAPER 220 /* what is lighter is paper */

static void pix_free(PIX *pix)
{
    pixDestroy(&pix);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PIX, pix_free)

static void boxa_free(BOXA *boxes)
{
    boxaDestroy(&boxes);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BOXA, boxa_free)

/* One step of the pipeline. A step that fails leaves the picture as it was. */
static void apply(PIX **pix, PIX *result)
{
    if (result) {
        pixDestroy(pix);
        *pix = result;
    }
}

/* Transparency is laid on white in place: Leptonica's own way makes three copies of the picture. */
static void make_grey(PIX **pix)
{
    l_uint32 *pixels = pixGetData(*pix);
    size_t count = pixGetSpp(*pix) == 4 && pixGetDepth(*pix) == 32
                       ? (size_t)pixGetWpl(*pix) * pixGetHeight(*pix)
                       : 0;

    for (l_uint32 *pixel = pixels; pixel < pixels + count; pixel++) {
        int alpha = GET_DATA_BYTE(pixel, L_ALPHA_CHANNEL);

        for (int colour = COLOR_RED; alpha < 255 && colour <= COLOR_BLUE; colour++)
            SET_DATA_BYTE(pixel, colour, 255 - (255 - GET_DATA_BYTE(pixel, colour)) * alpha / 255);
    }
    apply(pix, pixConvertTo8(*pix, FALSE));
}

static const char *media_type(int format)
{
    switch (format) {
    case IFF_JFIF_JPEG:
        return "image/jpeg";
    case IFF_PNG:
        return "image/png";
    case IFF_WEBP:
        return "image/webp";
    default:
        return L_FORMAT_IS_TIFF(format) ? "image/tiff" : NULL;
    }
}

const char *picture_check(GBytes *file, GError **error)
{
    size_t size;
    const guint8 *bytes = g_bytes_get_data(file, &size);
    int format = IFF_UNKNOWN, width = 0, height = 0, samples = 0;

    setMsgSeverity(L_SEVERITY_NONE);
    if (size >= 32)
        findFileFormatBuffer(bytes, &format);
    if (!media_type(format))
        return fail(error, ERROR_UNSUPPORTED,
                    "That file is not an image that can be read. Send a JPEG, PNG, HEIC, WebP, "
                    "TIFF or PDF.");
    if (pixReadHeaderMem(bytes, size, NULL, &width, &height, NULL, &samples, NULL) != 0)
        return fail(error, ERROR_UNREADABLE, "The image is damaged or too large to be read.");
    if ((double)width * height > MAX_MEGAPIXELS * 1e6)
        return fail(error, ERROR_TOO_LARGE,
                    "The image is too large: %d × %d pixels, and the limit is %d million.", width,
                    height, MAX_MEGAPIXELS);
    if (format != IFF_JFIF_JPEG && samples > 1 &&
        (double)width * height > MAX_COLOUR_MEGAPIXELS * 1e6)
        return fail(
            error, ERROR_TOO_LARGE,
            "The image is too large: %d × %d pixels, and the limit in colour is %d million. "
            "Save it as a JPEG, or in grey.",
            width, height, MAX_COLOUR_MEGAPIXELS);
    return media_type(format);
}

/* Runs in the child. Each page is written as its length and then its bytes. */
static bool write_pages(GBytes *tiff)
{
    size_t size, offset = 0, count = 0;
    const guint8 *bytes = g_bytes_get_data(tiff, &size);

    do {
        g_autoptr(PIX) pix = pixReadMemFromMultipageTiff(bytes, size, &offset);
        guint8 *jpeg;
        size_t length;

        if (!pix)
            return false;
        make_grey(&pix);
        if (pixWriteMemJpeg(&jpeg, &length, pix, 92, FALSE) != 0)
            return false;
        fwrite(&length, sizeof length, 1, stdout);
        fwrite(jpeg, 1, length, stdout);
        lept_free(jpeg);
    } while (offset != 0 && ++count < MOST_PAGES);
    return true;
}

GPtrArray *picture_pages(GBytes *tiff, gint64 deadline, GError **error)
{
    g_autoptr(GBytes) all =
        confine_run(&(struct confined){.function = write_pages, .deadline = deadline}, tiff, error);

    if (!all)
        return NULL;

    GPtrArray *pages = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    size_t size, length;
    const char *bytes = g_bytes_get_data(all, &size);

    for (size_t at = sizeof length; at <= size; at += length + sizeof length) {
        memcpy(&length, bytes + at - sizeof length, sizeof length);
        length = MIN(length, size - at);
        g_ptr_array_add(pages, g_bytes_new_from_bytes(all, at, length));
    }
    return pages;
}

static PIX *read_grey(GBytes *file)
{
    size_t size;
    const guint8 *bytes = g_bytes_get_data(file, &size);
    int format = IFF_UNKNOWN, width = 0, height = 0, reduction = 1;

    pixReadHeaderMem(bytes, size, &format, &width, &height, NULL, NULL, NULL);
    while (reduction < 4 && MIN(width, height) / (2 * reduction) >= WORKING_SIDE * 2 / 3)
        reduction *= 2;

    g_autoptr(PIX) pix = format == IFF_JFIF_JPEG ? pixReadMemJpeg(bytes, size, 0, reduction, NULL,
                                                                  L_JPEG_READ_LUMINANCE)
                                                 : pixReadMem(bytes, size);

    if (!pix)
        return NULL;
    make_grey(&pix);

    float scale = WORKING_SIDE / sqrtf((float)pixGetWidth(pix) * pixGetHeight(pix));

    return scale < 1 ? pixScale(pix, scale, scale) : pixClone(pix);
}

/* Divides by the paper's own brightness, which takes away shadows and the table underneath. */
static PIX *even_out(PIX *grey)
{
    g_autoptr(PIX) paper = pixScaleGrayMinMax(grey, 4, 4, L_CHOOSE_MAX);

    apply(&paper, pixCloseGray(paper, 11, 11));
    apply(&paper, pixBlockconv(paper, 1, 1));
    apply(&paper, pixScaleToSize(paper, pixGetWidth(grey), pixGetHeight(grey)));
    if (!paper)
        return NULL;

    PIX *even = pixCopy(NULL, grey);

    for (int y = 0; y < pixGetHeight(even); y++) {
        l_uint32 *line = pixGetData(even) + y * pixGetWpl(even);
        l_uint32 *light = pixGetData(paper) + y * pixGetWpl(paper);

        for (int x = 0; x < pixGetWidth(even); x++) {
            /* The floor keeps the grain of a dark table from being raised into specks of ink. */
            int full = MAX(GET_DATA_BYTE(light, x), 110),
                dark = GET_DATA_BYTE(light, x) - GET_DATA_BYTE(line, x);

            SET_DATA_BYTE(line, x, CLAMP(255 - 255 * dark / full, 0, 255));
        }
    }
    return even;
}

/* The grey level that this share of the pixels is darker than. */
static int level_at(NUMA *histogram, float share)
{
    float level = 255;

    numaHistogramGetValFromRank(histogram, share, &level);
    return (int)level;
}

/*
 * Faded thermal print is grey on white. Typical ink becomes dark, whatever a pen or a border is,
 * and the grain of the paper becomes white. Most of a page is paper, so its quartiles show the
 * grain.
 */
static PIX *darken_ink(PIX *even)
{
    NUMA *histogram = pixGetGrayHistogram(even, 2);
    int median = level_at(histogram, 0.55f), grain = level_at(histogram, 0.8f) - median;
    int white = CLAMP(median - 3 * grain, INK + 10, 245), paper = MIN(PAPER, white - grain);
    float inked = 0;

    numaHistogramGetRankFromVal(histogram, (float)paper, &inked);

    int typical = level_at(histogram, inked * 0.4f);

    numaDestroy(&histogram);
    return pixGammaTRC(NULL, even, 1, CLAMP(255 - (255 - typical) * 3 / 2, 0, white - 40), white);
}

/*
 * The blots of ink that are shaped like letters, and the median of their longer sides. Blurring
 * joins the dots of a till's print, and weighing by size discounts the specks that are left.
 */
static PIX *find_letters(PIX *grey, int *size)
{
    PIX *letters = pixBlockconv(grey, 1, 1);
    int most = MAX(pixGetWidth(grey), pixGetHeight(grey)) / 12 + 40;

    apply(&letters, pixThresholdToBinary(letters, INK));
    apply(&letters,
          pixSelectBySize(letters, most, most, 8, L_SELECT_IF_BOTH, L_SELECT_IF_LT, NULL));

    g_autoptr(BOXA) boxes = pixConnCompBB(letters, 8);
    g_autofree int *weights = g_new0(int, most + 1);
    int count = 0, total = 0;

    for (int i = 0, width, height; boxes && i < boxaGetCount(boxes); i++) {
        boxaGetBoxGeometry(boxes, i, NULL, NULL, &width, &height);

        int longer = MIN(MAX(width, height), most), shorter = MIN(width, height);

        if (longer >= 6 && longer < shorter * 3) {
            weights[longer] += shorter;
            total += shorter;
            count++;
        }
    }
    for (int seen = *size = 0; count >= FEWEST_LETTERS && seen < total * 0.4;
         seen += weights[*size])
        ++*size;
    return letters;
}

struct point {
    int x, y;
};

/* The centres of the blots that are about as large as a letter. */
static GArray *find_centres(PIX *letters, int size)
{
    g_autoptr(BOXA) boxes = pixConnCompBB(letters, 8);
    GArray *centres = g_array_new(FALSE, FALSE, sizeof(struct point));

    for (int i = 0, x, y, width, height; i < boxaGetCount(boxes) && centres->len < MOST_VOTERS;
         i++) {
        boxaGetBoxGeometry(boxes, i, &x, &y, &width, &height);
        if (MAX(width, height) >= size * 0.7 && MAX(width, height) <= size * 1.6)
            g_array_append_val(centres, ((struct point){x + width / 2, y + height / 2}));
    }
    return centres;
}

/* A letter's nearest neighbour is on its own line, so the letters vote on which way lines run. */
static bool is_sideways(PIX *letters, int size)
{
    g_autoptr(GArray) centres = find_centres(letters, size);
    const struct point *all = (const struct point *)centres->data;
    int lead = 0;

    for (size_t i = 0; i < centres->len; i++) {
        int nearest = size * size * 3 / 2, vote = 0;

        for (size_t j = 0; j < centres->len; j++) {
            gint64 across = abs(all[i].x - all[j].x), down = abs(all[i].y - all[j].y);

            if (i != j && across * across + down * down < nearest) {
                nearest = across * across + down * down;
                vote = down > across ? 1 : -1;
            }
        }
        lead += vote;
    }
    return lead * 3 > (int)centres->len;
}

static float find_skew(PIX *letters)
{
    float degrees = 0, confidence = 0;

    pixFindSkewSweepAndSearch(letters, &degrees, &confidence, 4, 2, 25, 1, 0.05f);
    return confidence > 2 && fabsf(degrees) > 0.4f ? degrees * (float)G_PI / 180 : 0;
}

/* Runs in the child, so a decoder that hangs or crashes on a bad file takes no worker with it. */
static bool flatten(GBytes *file)
{
    g_autoptr(PIX) pix = read_grey(file);
    int size = 0;

    if (!pix)
        return false;
    apply(&pix, even_out(pix));
    apply(&pix, darken_ink(pix));

    g_autoptr(PIX) letters = find_letters(pix, &size);

    if (size == 0)
        return true;
    if (is_sideways(letters, size)) {
        apply(&pix, pixRotate90(pix, 1));
        apply(&letters, pixRotate90(letters, 1));
    }

    int width = pixGetWidth(pix), height = pixGetHeight(pix);
    float scale = MIN(LETTER_HEIGHT / size, sqrtf(MOST_FLAT_PIXELS / width / height));
    float skew = find_skew(letters);

    if (fabsf(scale - 1) > 0.15f)
        apply(&pix, pixScale(pix, MIN(scale, 3), MIN(scale, 3)));
    if (skew != 0)
        apply(&pix, pixRotate(pix, skew, L_ROTATE_AREA_MAP, L_BRING_IN_WHITE, pixGetWidth(pix),
                              pixGetHeight(pix)));
    apply(&pix, pixAddBorder(pix, 16, 255));
    return pixWriteStreamPnm(stdout, pix) == 0;
}

GBytes *picture_flatten(GBytes *file, gint64 deadline, GError **error)
{
    return confine_run(&(struct confined){.function = flatten, .deadline = deadline}, file, error);
}

GBytes *picture_vary(GBytes *flat, float scale, bool blurs, int turns)
{
    g_autoptr(PIX) pix = pixReadMemPnm(g_bytes_get_data(flat, NULL), g_bytes_get_size(flat));
    guint8 *bytes = NULL;
    size_t size = 0;

    apply(&pix, pixRotateOrth(pix, turns));
    if (blurs)
        apply(&pix, pixBlockconv(pix, 1, 1));
    apply(&pix, pixScale(pix, scale, scale));
    pixWriteMemPnm(&bytes, &size, pix);
    return g_bytes_new_with_free_func(bytes, size, lept_free, bytes);
}
