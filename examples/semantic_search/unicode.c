#include "unicode.h"

typedef struct {
    wchar_t first, last;
} range;

/* Control and format characters, private use, and the replacement character. */
static const range ignored[] = {
    {0x1, 0x8},         {0xB, 0xC},         {0xE, 0x1F},        {0x7F, 0x9F},
    {0xAD, 0xAD},       {0x600, 0x605},     {0x61C, 0x61C},     {0x6DD, 0x6DD},
    {0x200B, 0x200F},   {0x202A, 0x202E},   {0x2060, 0x2064},   {0x2066, 0x206F},
    {0xE000, 0xF8FF},   {0xFEFF, 0xFEFF},   {0xFFF9, 0xFFFB},   {0xFFFD, 0xFFFD},
    {0xE0001, 0xE0001}, {0xE0020, 0xE007F}, {0xF0000, 0xFFFFD}, {0x100000, 0x10FFFD},
};

/* Combining marks, which to BERT are all accents. */
static const range marks[] = {
    {0x300, 0x36F},   {0x483, 0x487},     {0x591, 0x5BD},   {0x5BF, 0x5BF},   {0x5C1, 0x5C2},
    {0x5C4, 0x5C5},   {0x5C7, 0x5C7},     {0x610, 0x61A},   {0x64B, 0x65F},   {0x670, 0x670},
    {0x6D6, 0x6DC},   {0x6DF, 0x6E4},     {0x6E7, 0x6E8},   {0x6EA, 0x6ED},   {0x900, 0x902},
    {0x93A, 0x93A},   {0x93C, 0x93C},     {0x941, 0x948},   {0x94D, 0x94D},   {0x951, 0x957},
    {0x962, 0x963},   {0xE31, 0xE31},     {0xE34, 0xE3A},   {0xE47, 0xE4E},   {0x20D0, 0x20DC},
    {0x20E1, 0x20E1}, {0x20E5, 0x20F0},   {0x302A, 0x302D}, {0x3099, 0x309A}, {0xFE00, 0xFE0F},
    {0xFE20, 0xFE2F}, {0xE0100, 0xE01EF},
};

static const range spaces[] = {
    {0x9, 0xA},       {0xD, 0xD},       {0x20, 0x20},     {0xA0, 0xA0},     {0x2000, 0x200A},
    {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000},
};

/* To BERT this includes all of ASCII's symbols. */
static const range punctuation[] = {
    {0x21, 0x2F},     {0x3A, 0x40},     {0x5B, 0x60},     {0x7B, 0x7E},     {0xA1, 0xA1},
    {0xA7, 0xA7},     {0xAB, 0xAB},     {0xB6, 0xB7},     {0xBB, 0xBB},     {0xBF, 0xBF},
    {0x37E, 0x37E},   {0x387, 0x387},   {0x55A, 0x55F},   {0x589, 0x58A},   {0x5BE, 0x5BE},
    {0x5C0, 0x5C0},   {0x5C3, 0x5C3},   {0x5C6, 0x5C6},   {0x5F3, 0x5F4},   {0x609, 0x60A},
    {0x60C, 0x60D},   {0x61B, 0x61B},   {0x61D, 0x61F},   {0x66A, 0x66D},   {0x6D4, 0x6D4},
    {0x964, 0x965},   {0x970, 0x970},   {0xE4F, 0xE4F},   {0xE5A, 0xE5B},   {0x2010, 0x2027},
    {0x2030, 0x2043}, {0x2045, 0x2051}, {0x2053, 0x205E}, {0x207D, 0x207E}, {0x208D, 0x208E},
    {0x2308, 0x230B}, {0x2329, 0x232A}, {0x2768, 0x2775}, {0x27C5, 0x27C6}, {0x27E6, 0x27EF},
    {0x2983, 0x2998}, {0x29D8, 0x29DB}, {0x29FC, 0x29FD}, {0x2E00, 0x2E2E}, {0x2E30, 0x2E4F},
    {0x2E52, 0x2E5D}, {0x3001, 0x3003}, {0x3008, 0x3011}, {0x3014, 0x301F}, {0x3030, 0x3030},
    {0x303D, 0x303D}, {0x30A0, 0x30A0}, {0x30FB, 0x30FB}, {0xFE10, 0xFE19}, {0xFE30, 0xFE52},
    {0xFE54, 0xFE61}, {0xFE63, 0xFE63}, {0xFE68, 0xFE68}, {0xFE6A, 0xFE6B}, {0xFF01, 0xFF03},
    {0xFF05, 0xFF0A}, {0xFF0C, 0xFF0F}, {0xFF1A, 0xFF1B}, {0xFF1F, 0xFF20}, {0xFF3B, 0xFF3D},
    {0xFF3F, 0xFF3F}, {0xFF5B, 0xFF5B}, {0xFF5D, 0xFF5D}, {0xFF5F, 0xFF65},
};

static const range ideographs[] = {
    {0x3400, 0x4DBF},   {0x4E00, 0x9FFF},   {0xF900, 0xFAFF},   {0x20000, 0x2A6DF},
    {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF}, {0x2F800, 0x2FA1F},
};

/* Each group is a character, then those that become it when they lose their accents and their case.
 * Escapes stand for what an editor might reorder or normalise. */
static const wchar_t families[] =
    L" ;\u037E <≮ =≠ >≯ `\u1FEF"
    L" aÀÁÂÃÄÅàáâãäåĀāĂăĄąǍǎǞǟǠǡǺǻȀȁȂȃȦȧḀḁẠạẢảẤấẦầẨẩẪẫẬậẮắẰằẲẳẴẵẶặ\u212B bḂḃḄḅḆḇ cÇçĆćĈĉĊċČčḈḉ"
    L" dĎďḊḋḌḍḎḏḐḑḒḓ eÈÉÊËèéêëĒēĔĕĖėĘęĚěȄȅȆȇȨȩḔḕḖḗḘḙḚḛḜḝẸẹẺẻẼẽẾếỀềỂểỄễỆệ fḞḟ gĜĝĞğĠġĢģǦǧǴǵḠḡ"
    L" hĤĥȞȟḢḣḤḥḦḧḨḩḪḫẖ iÌÍÎÏìíîïĨĩĪīĬĭĮįİǏǐȈȉȊȋḬḭḮḯỈỉỊị jĴĵǰ kĶķǨǩḰḱḲḳḴḵ\u212A lĹĺĻļĽľḶḷḸḹḺḻḼḽ"
    L" mḾḿṀṁṂṃ nÑñŃńŅņŇňǸǹṄṅṆṇṈṉṊṋ"
    L" oÒÓÔÕÖòóôõöŌōŎŏŐőƠơǑǒǪǫǬǭȌȍȎȏȪȫȬȭȮȯȰȱṌṍṎṏṐṑṒṓỌọỎỏỐốỒồỔổỖỗỘộỚớỜờỞởỠỡỢợ pṔṕṖṗ"
    L" rŔŕŖŗŘřȐȑȒȓṘṙṚṛṜṝṞṟ sŚśŜŝŞşŠšȘșṠṡṢṣṤṥṦṧṨṩ tŢţŤťȚțṪṫṬṭṮṯṰṱẗ"
    L" uÙÚÛÜùúûüŨũŪūŬŭŮůŰűŲųƯưǓǔǕǖǗǘǙǚǛǜȔȕȖȗṲṳṴṵṶṷṸṹṺṻỤụỦủỨứỪừỬửỮữỰự vṼṽṾṿ wŴŵẀẁẂẃẄẅẆẇẈẉẘ xẊẋẌẍ"
    L" yÝýÿŶŷŸȲȳẎẏẙỲỳỴỵỶỷỸỹ zŹźŻżŽžẐẑẒẓẔẕ \u00A8\u0385\u1FC1\u1FED\u1FEE \u00B4\u1FFD ·\u0387 ßẞ"
    L" æÆǢǣǼǽ ðÐ øØǾǿ þÞ đĐ ħĦ ĳĲ ŀĿ łŁ ŋŊ œŒ ŧŦ ſẛ ƀɃ ƃƂ ƅƄ ƈƇ ƌƋ ƒƑ ƕǶ ƙƘ ƚȽ ƞȠ ƣƢ ƥƤ ƨƧ ƭƬ ƴƳ"
    L" ƶƵ ƹƸ ƽƼ ƿǷ ǆǄǅ ǉǇǈ ǌǊǋ ǝƎ ǥǤ ǳǱǲ ȝȜ ȣȢ ȥȤ ȼȻ ɂɁ ɇɆ ɉɈ ɋɊ ɍɌ ɏɎ ɓƁ ɔƆ ɖƉ ɗƊ əƏ ɛƐ ɠƓ ɣƔ"
    L" ɨƗ ɩƖ ɯƜ ɲƝ ɵƟ ʀƦ ʃƩ ʈƮ ʉɄ ʊƱ ʋƲ ʌɅ ʒƷǮǯ ʹ\u0374 ͱͰ ͳͲ ͷͶ ͻϽ ͼϾ ͽϿ"
    L" αΆΑάἀἁἂἃἄἅἆἇἈἉἊἋἌἍἎἏὰ\u1F71ᾀᾁᾂᾃᾄᾅᾆᾇᾈᾉᾊᾋᾌᾍᾎᾏᾰᾱᾲᾳᾴᾶᾷᾸᾹᾺ\u1FBBᾼ βΒ γΓ δΔ"
    L" εΈΕέἐἑἒἓἔἕἘἙἚἛἜἝὲ\u1F73Ὲ\u1FC9 ζΖ"
    L" ηΉΗήἠἡἢἣἤἥἦἧἨἩἪἫἬἭἮἯὴ\u1F75ᾐᾑᾒᾓᾔᾕᾖᾗᾘᾙᾚᾛᾜᾝᾞᾟῂῃῄῆῇῊ\u1FCBῌ θΘϴ"
    L" ιΊΐΙΪίϊἰἱἲἳἴἵἶἷἸἹἺἻἼἽἾἿὶ\u1F77\u1FBEῐῑῒ\u1FD3ῖῗῘῙῚ\u1FDB κΚ λΛ μΜ νΝ ξΞ"
    L" οΌΟόὀὁὂὃὄὅὈὉὊὋὌὍὸ\u1F79Ὸ\u1FF9 πΠ ρΡῤῥῬ σΣ τΤ"
    L" υΎΥΫΰϋύὐὑὒὓὔὕὖὗὙὛὝὟὺ\u1F7Bῠῡῢ\u1FE3ῦῧῨῩῪ\u1FEB φΦ χΧ ψΨ"
    L" ωΏΩώὠὡὢὣὤὥὦὧὨὩὪὫὬὭὮὯὼ\u1F7DᾠᾡᾢᾣᾤᾥᾦᾧᾨᾩᾪᾫᾬᾭᾮᾯῲῳῴῶῷῺ\u1FFBῼ\u2126 ϒϓϔ ϗϏ ϙϘ ϛϚ ϝϜ ϟϞ ϡϠ ϣϢ"
    L" ϥϤ ϧϦ ϩϨ ϫϪ ϭϬ ϯϮ ϲϹ ϳͿ ϸϷ ϻϺ аАӐӑӒӓ бБ вВ гЃГѓ дД еЀЁЕѐёӖӗ жЖӁӂӜӝ зЗӞӟ иЍИЙйѝӢӣӤӥ кЌКќ"
    L" лЛ мМ нН оОӦӧ пП рР сС тТ уЎУўӮӯӰӱӲӳ фФ хХ цЦ чЧӴӵ шШ щЩ ъЪ ыЫӸӹ ьЬ эЭӬӭ юЮ яЯ ђЂ єЄ ѕЅ"
    L" іІЇї јЈ љЉ њЊ ћЋ џЏ ѡѠ ѣѢ ѥѤ ѧѦ ѩѨ ѫѪ ѭѬ ѯѮ ѱѰ ѳѲ ѵѴѶѷ ѹѸ ѻѺ ѽѼ ѿѾ ҁҀ ҋҊ ҍҌ ҏҎ ґҐ ғҒ ҕҔ"
    L" җҖ ҙҘ қҚ ҝҜ ҟҞ ҡҠ ңҢ ҥҤ ҧҦ ҩҨ ҫҪ ҭҬ үҮ ұҰ ҳҲ ҵҴ ҷҶ ҹҸ һҺ ҽҼ ҿҾ ӄӃ ӆӅ ӈӇ ӊӉ ӌӋ ӎӍ ӏӀ ӕӔ"
    L" әӘӚӛ ӡӠ өӨӪӫ ӷӶ ӻӺ ӽӼ ӿӾ ԁԀ ԃԂ ԅԄ ԇԆ ԉԈ ԋԊ ԍԌ ԏԎ ԑԐ ԓԒ ԕԔ ԗԖ ԙԘ ԛԚ ԝԜ ԟԞ ԡԠ ԣԢ ԥԤ ԧԦ ԩԨ"
    L" ԫԪ ԭԬ ԯԮ աԱ բԲ գԳ դԴ եԵ զԶ էԷ ըԸ թԹ ժԺ իԻ լԼ խԽ ծԾ կԿ հՀ ձՁ ղՂ ճՃ մՄ յՅ նՆ շՇ ոՈ չՉ պՊ ջՋ"
    L" ռՌ սՍ վՎ տՏ րՐ ցՑ ւՒ փՓ քՔ օՕ ֆՖ \u0627\u0622\u0623\u0625 \u0648\u0624 \u064A\u0626"
    L" \u06C1\u06C2 \u06D2\u06D3 \u06D5\u06C0 \u0915\u0958 \u0916\u0959 \u0917\u095A"
    L" \u091C\u095B \u0921\u095C \u0922\u095D \u0928\u0929 \u092B\u095E \u092F\u095F"
    L" \u0930\u0931 \u0933\u0934 ỻỺ ỽỼ ỿỾ \u1FBF\u1FCD\u1FCE\u1FCF \u1FFE\u1FDD\u1FDE\u1FDF ⅎℲ"
    L" ⅰⅠ ⅱⅡ ⅲⅢ ⅳⅣ ⅴⅤ ⅵⅥ ⅶⅦ ⅷⅧ ⅸⅨ ⅹⅩ ⅺⅪ ⅻⅫ ⅼⅬ ⅽⅭ ⅾⅮ ⅿⅯ ↄↃ ←↚ →↛ ↔↮ ⇐⇍ ⇒⇏ ⇔⇎ ∃∄ ∈∉ ∋∌ ∣∤ ∥∦ ∼≁ ≃≄"
    L" ≅≇ ≈≉ ≍≭ ≡≢ ≤≰ ≥≱ ≲≴ ≳≵ ≶≸ ≷≹ ≺⊀ ≻⊁ ≼⋠ ≽⋡ ⊂⊄ ⊃⊅ ⊆⊈ ⊇⊉ ⊑⋢ ⊒⋣ ⊢⊬ ⊨⊭ ⊩⊮ ⊫⊯ ⊲⋪ ⊳⋫ ⊴⋬ ⊵⋭ ⓐⒶ ⓑⒷ"
    L" ⓒⒸ ⓓⒹ ⓔⒺ ⓕⒻ ⓖⒼ ⓗⒽ ⓘⒾ ⓙⒿ ⓚⓀ ⓛⓁ ⓜⓂ ⓝⓃ ⓞⓄ ⓟⓅ ⓠⓆ ⓡⓇ ⓢⓈ ⓣⓉ ⓤⓊ ⓥⓋ ⓦⓌ ⓧⓍ ⓨⓎ ⓩⓏ ⫝\u2ADC ⱥȺ ⱦȾ"
    L" 〈\u2329 〉\u232A うゔ かが きぎ くぐ けげ こご さざ しじ すず せぜ そぞ ただ ちぢ つづ"
    L" てで とど はばぱ ひびぴ ふぶぷ へべぺ ほぼぽ ゝゞ ウヴ カガ キギ クグ ケゲ コゴ サザ シジ"
    L" スズ セゼ ソゾ タダ チヂ ツヅ テデ トド ハバパ ヒビピ フブプ ヘベペ ホボポ ワヷ ヰヸ ヱヹ"
    L" ヲヺ ヽヾ ａＡ ｂＢ ｃＣ ｄＤ ｅＥ ｆＦ ｇＧ ｈＨ ｉＩ ｊＪ ｋＫ ｌＬ ｍＭ ｎＮ ｏＯ ｐＰ"
    L" ｑＱ ｒＲ ｓＳ ｔＴ ｕＵ ｖＶ ｗＷ ｘＸ ｙＹ ｚＺ";

#define IS_IN(ranges, c) is_in(ranges, sizeof(ranges) / sizeof(range), c)

static bool is_in(const range *ranges, size_t count, wchar_t c) {
    for (size_t i = 0; i < count && ranges[i].first <= c; i++) {
        if (c <= ranges[i].last)
            return true;
    }
    return false;
}

character_role role_of(wchar_t c) {
    if (IS_IN(ignored, c))
        return IGNORED;
    if (IS_IN(spaces, c))
        return SPACE;
    return IS_IN(punctuation, c) ? WHOLE_WORD : PART_OF_WORD;
}

bool is_ideograph(wchar_t c) {
    return IS_IN(ideographs, c);
}

/* Hangul's syllables are numbered by their two or three letters. */
enum { FIRST_SYLLABLE = 0xAC00, LAST_SYLLABLE = 0xD7A3, VOWELS = 21, ENDINGS = 28 };

int fold(wchar_t c, wchar_t folded[MAX_FOLDED]) {
    if (IS_IN(marks, c))
        return 0;
    if (c >= FIRST_SYLLABLE && c <= LAST_SYLLABLE) {
        const wchar_t syllable = c - FIRST_SYLLABLE;
        folded[0] = 0x1100 + syllable / ENDINGS / VOWELS;
        folded[1] = 0x1161 + syllable / ENDINGS % VOWELS;
        folded[2] = 0x11A7 + syllable % ENDINGS;
        return syllable % ENDINGS ? 3 : 2;
    }
    folded[0] = c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
    for (const wchar_t *member = c > 0x7F ? wcschr(families, c) : NULL; member && *member != ' ';
         member--)
        folded[0] = *member;
    return 1;
}

int utf8_encode(wchar_t c, char *bytes) {
    static const unsigned char lead_bits[] = {0x00, 0xC0, 0xE0, 0xF0};
    const int following = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
    bytes[0] = (char)(lead_bits[following] | c >> 6 * following);
    for (int i = 1; i <= following; i++)
        bytes[i] = (char)(0x80 | (c >> 6 * (following - i) & 0x3F));
    return 1 + following;
}

int utf8_decode(const char *text, wchar_t *c) {
    const unsigned char lead = (unsigned char)text[0];
    *c = lead;
    if (lead < 0x80)
        return lead != 0;
    if (lead < 0xC0 || lead > 0xF4)
        return 0;
    const int length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    *c &= 0xFF >> (length + 1);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        *c = *c << 6 | (text[i] & 0x3F);
    }
    char shortest[MAX_UTF8_BYTES];
    const bool exists = *c <= 0x10FFFF && (*c < 0xD800 || *c > 0xDFFF);
    return exists && utf8_encode(*c, shortest) == length ? length : 0;
}
