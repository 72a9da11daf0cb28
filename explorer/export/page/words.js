const WORDS = {
  en: {
    search: "Find a node", scheme: "Light or dark", zoomIn: "Zoom in", zoomOut: "Zoom out", fit: "Show everything",
    close: "Close", types: "Types", themes: "Themes", lines: "Relations", colour: "Colour by", type: "Type",
    theme: "Theme", fact: "Stated fact", past: "Past fact", denial: "Denied", near: "Named together", structure: "Structure",
    earlier: "Earlier", answer: "Answer", main: "Main nodes", quotes: "Quotes", aliases: "Also known as", noMatch: "Nothing has this name.",
    hint: "Click a node or a line to read the sentences behind it.", empty: "There is nothing in this graph.",
    noQuote: "No quote comes with this.", more: "Show more", page: "p.", denied: "denied", weight: "weight",
    nodes: ["node", "nodes"], relations: ["relation", "relations"], mentions: ["mention", "mentions"],
    documents: ["document", "documents"], sentences: ["sentence", "sentences"],
    withheld: "Some names or text were withheld from this page.",
    leftOut: "Left out of this page as less important:", undrawn: "weaker lines appear when you select a node",
  },
  ru: {
    search: "Найти узел", scheme: "Светлое или тёмное оформление", zoomIn: "Приблизить", zoomOut: "Отдалить",
    fit: "Показать всё", close: "Закрыть", types: "Типы", themes: "Темы", lines: "Связи", colour: "Цвет", type: "Тип",
    theme: "Тема", fact: "Факт", past: "Было в прошлом", denial: "Отрицание", near: "Названы вместе", structure: "Структура",
    earlier: "Ранее", answer: "Ответ", main: "Главные узлы", quotes: "Цитаты", aliases: "Другие названия", noMatch: "Ничего не найдено.",
    hint: "Выберите узел или линию, чтобы прочитать цитаты из документов.", empty: "В этом графе ничего нет.",
    noQuote: "Цитат нет.", more: "Показать ещё", page: "с.", denied: "отрицается", weight: "вес",
    nodes: ["узел", "узлов", "узла"], relations: ["связь", "связей", "связи"],
    mentions: ["упоминание", "упоминаний", "упоминания"], documents: ["документ", "документов", "документа"],
    sentences: ["предложение", "предложений", "предложения"],
    withheld: "Часть имён или текста не включена в эту страницу намеренно.",
    leftOut: "Менее важное не вошло в эту страницу:", undrawn: "слабые связи видны при выборе узла",
  },
};
const language = navigator.language.startsWith("ru") ? "ru" : "en";
const words = WORDS[language];
const plurals = new Intl.PluralRules(language);

const figure = (number) => number.toLocaleString(language);
const counted = (number, forms) => `${figure(number)} ${forms[{ one: 0, few: 2 }[plurals.select(number)] ?? 1]}`;
const spaced = (type) => type.replaceAll("_", " ");
const verb = (edge, length = "brief") =>
  (edge.wording?.[language][length] ?? about.labels[edge.type]?.[language] ?? spaced(edge.type)) +
  (edge.kind === "denial" ? ` (${words.denied})` : "");
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
