#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>
#undef fail /* the harness has its own */

#include "base/c_lexer.h"
#include "base/text.h"

/* Each case is a source, its tokens with a blank between them, and one letter for the kind of each token. */
static const char *const cases[][3] = {
    {"", "", ""},
    {"int _a1=b;", "int _a1 = b ;", "iipip"},
    {"a /* b\n c */ d // e\nf", "a d \n f", "iiLi"},
    {"a /*/ b */ c /* never closed\n", "a c", "ii"},
    {"a // b \\\n c \\ \r\n d\r\ne", "a \n e", "iLi"},
    {"ab\\\ncd <\\\n< 1\\\n2 /\\\n* x *\\\n/", "abcd << 12", "ipn"},
    {"\"a /* \\\" b\" '\"' '\\\\' c", "\"a /* \\\" b\" '\"' '\\\\' c", "qqqi"},
    {"\"a\\\nb\" it's /* x\nc", "\"ab\" it 's /* x \n c", "qiqLi"},
    {"\"\\", "\"\\", "q"},
    {"1.5e-3f .5 0x1p+4 0xE+1 16u-1 a.b", "1.5e-3f .5 0x1p+4 0xE + 1 16u - 1 a . b", "nnnnpnnpnipi"},
    {"a->b&&c>>=1--2", "a -> b && c >> = 1 - - 2", "ipipippnppn"},
    {" /* */ # if\n#x a##b \\\n#c\n##", "# if \n # x a ## b # c \n ##", "#iL#iipipiLp"},
    {"\\a \xC2", "\\ a \xC2", "pip"},
};

static void text_is_split_into_tokens(void **state) {
    (void)state;
    static const char letters[] = {[C_TOKEN_NEWLINE] = 'L',    [C_TOKEN_DIRECTIVE] = '#',
                                   [C_TOKEN_IDENTIFIER] = 'i', [C_TOKEN_NUMBER] = 'n',
                                   [C_TOKEN_LITERAL] = 'q',    [C_TOKEN_PUNCTUATOR] = 'p'};
    Arena arena = {};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CLexer lexer = {.next = cases[i][0]};
        Text texts = {}, kinds = {};
        for (CToken token; (token = c_lexer_next(&lexer)).kind != C_TOKEN_END;) {
            text_add(&texts, "%s%s", texts.length ? " " : "", c_token_text(&arena, token));
            text_add(&kinds, "%c", letters[token.kind]);
        }
        assert_string_equal(text_finish(&texts, &arena), cases[i][1]);
        assert_string_equal(text_finish(&kinds, &arena), cases[i][2]);
    }
    arena_free(&arena);
}

static void text_that_is_cut_anywhere_is_read_to_its_end_and_no_further(void **state) {
    (void)state;
    Arena arena = {};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (size_t length = 0; length <= strlen(cases[i][0]); length++) {
            const char *text = arena_bytes(&arena, cases[i][0], length);
            CLexer lexer = {.next = text};
            for (size_t call = 0; call < length; call++)
                c_lexer_next(&lexer);
            CToken last = c_lexer_next(&lexer);
            assert_int_equal(last.kind, C_TOKEN_END);
            assert_ptr_equal(last.end, text + length);
        }
    }
    arena_free(&arena);
}

static void a_comment_is_a_blank_but_a_continuation_is_not(void **state) {
    (void)state;
    CLexer lexer = {.next = "ma\\\nx\\\n(/**/)"};
    CToken name = c_lexer_next(&lexer);
    assert_true(c_token_is(name, "max"));
    assert_false(c_token_is(name, "ma"));
    assert_false(c_token_is(name, "maxi"));
    assert_false(c_lexer_next(&lexer).follows_blank);
    assert_true(c_lexer_next(&lexer).follows_blank);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_split_into_tokens),
        cmocka_unit_test(text_that_is_cut_anywhere_is_read_to_its_end_and_no_further),
        cmocka_unit_test(a_comment_is_a_blank_but_a_continuation_is_not)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
