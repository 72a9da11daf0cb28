"""Chinese requisites and mail, in simplified characters. `identity_words.py` says what each pattern is for."""

from explorer.lang.identity_words import IdentityWords, MailWords
from explorer.text import HAN

_YEAR = r"(?<!\d)(?:1[5-9]|20)\d\d"

IDENTITY = IdentityWords(
    labels={
        "uscc": "统一社会信用代码|纳税人识别号|信用代码",
        "company_number": "(?:工商|公司)注册号|公司编号|统一编号",
        "phone": "(?:联系)?电话|手机|传真",
        "born": "出生(?:日期|年月|年份)",
    },
    label_words="号码|号|为|是",
    phone_regions=("CN",),
    postal_address=rf"(?P<town>[{HAN}]{{2}})市(?:[{HAN}]{{1,4}}?[区县])?(?P<street>[{HAN}]{{1,8}}?)(?:路|大?街|大道)"
    r"(?P<house>\d{1,5})号",
    birth=rf"{_YEAR}年(?:\d{{1,2}}月(?:\d{{1,2}}日)?)?出?生(?![产效意活])|(?:出?生于|出生日期|出生年月)[:：]?{_YEAR}",
    requisites="以下简称|简称|注册地址|地址|住所地?|位于|电子邮[箱件]|邮箱|邮编|账号|账户|联系方式|先生|女士|汉族|[的为是男女室层楼]",
    points_back="其|他|她|该公司",
    not_the_holder="开户(?:银)?行[:：]? ?",
)

MAIL = MailWords(
    fields={
        "from": "发件人|寄件者",
        "to": "收件[人者]",
        "cc": "抄送|副本",
        "date": "发送时间|日期|时间",
        "subject": "主题|主旨",
    },
    reply_prefix="回复|答复",
    forward_prefix="转发",
    original="原始邮件",
    forwarded="转发的?邮件",
    wrote="写道",
    valediction="此致|敬礼|祝好|顺颂商祺|谢谢",
    disclaimer=r"本(?:电子)?邮件[^\n]{0,100}?(?:保密|机密)|免责声明",
    post="经理|总监|总裁|董事长|主任|主管|工程师|会计|律师|顾问|助理|专员|秘书|教授",
)
