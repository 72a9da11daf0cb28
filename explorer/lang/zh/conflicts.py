"""The Chinese words that tell whether two sentences can both be true."""

from explorer.lang.conflict_words import CHAIRMAN, HEAD, ConflictWords

CONFLICTS = ConflictWords(
    sole_posts={
        HEAD: "首席执行官|行政总裁",
        CHAIRMAN: "董事长|董事[会局]主席",
        "president": "总裁",
        "general manager": "总经理",
        "chief financial officer": "首席财务官|财务总监|财务负责人",
        "chief operating officer": "首席运营官",
        "chief technology officer": "首席技术官",
        "chief accountant": "总会计师",
        "company secretary": "董事会秘书|董秘",
        "legal representative": "法定代表人|法人代表",
    },
    shared_post="副|联席|代理|助理|名誉|新任|时任",
    also="兼任?|[和及]",
    ever_since="[年月日](?:起|以来|至今)",
    begins="[年月日](?:起|以来|至今)|出任|就任|当选|被任命|加入",
    still="仍|依然",
    never="从[未没不]|从来|未曾|不曾",
    indirectly="间接|通过|最终",
)
