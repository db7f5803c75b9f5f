// Text reaches the page only through textContent and value, so markup in it stays text.

const $ = id => document.getElementById(id);
const [source, target, text, translation, word] = ["source", "target", "text", "translation", "word"].map($);
const ALTERNATIVES = 3;
const LONGEST_WITH_ALTERNATIVES = 300;
const RETRY_MILLISECONDS = 1000;

let languages = [];
let pause = 0;
let detected = null;
let key = "";

const languageOf = code => languages.find(language => language.code === code);
const from = () => (source.value === "auto" ? detected : source.value);
const offers = (one, other) => Boolean(languageOf(one)?.targets.includes(other));

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function ask(path, fields, signal) {
  const body = JSON.stringify({ ...fields, api_key: key });
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body, signal };
  const response = await fetch(path, fields && post).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  throw Object.assign(new Error(answer?.error ?? "The server cannot be reached"), { status: response?.status });
}

// Returns a function that asks anew after a delay. Only the newest question's answer is ever shown.
function live(path, question, show) {
  let timer, controller;
  return function refresh(delay = 0) {
    clearTimeout(timer);
    controller?.abort();
    const { signal } = (controller = new AbortController());
    const fields = question();
    if (!fields.q.trim()) return show({});
    timer = setTimeout(async () => {
      const direction = { source: source.value, target: target.value };
      const answer = await ask(path, { ...direction, ...fields }, signal).catch(error => ({ error }));
      if (signal.aborted) return;
      show(answer);
      if (answer.error?.status === 429) refresh(RETRY_MILLISECONDS);
    }, delay);
  };
}

// Translation

const translate = live(
  "translate",
  () => {
    $("result").ariaBusy = true;
    $("clear").hidden = !text.value;
    const alternatives = text.value.length <= LONGEST_WITH_ALTERNATIVES ? ALTERNATIVES : 0;
    return { q: text.value.toWellFormed?.() ?? text.value, alternatives };
  },
  ({ translatedText = "", alternatives = [], detectedLanguage, error }) => {
    $("result").ariaBusy = false;
    translation.value = translatedText;
    $("copy").hidden = !translatedText;
    $("copied").textContent = "";
    $("error").textContent = error?.message ?? "";
    $("others").hidden = !alternatives.length;
    $("alternatives").replaceChildren(...alternatives.map(alternative));
    detected = detectedLanguage?.confidence ? detectedLanguage.language : null;
    $("detected").textContent = detected ? `Detected: ${languageOf(detected).name}` : "";
    showDirection();
  },
);

function alternative(textContent) {
  const button = element("button", { textContent, dir: "auto", lang: target.value, title: "Use this one" });
  button.onclick = () => ([translation.value, button.textContent] = [button.textContent, translation.value]);
  return element("li", {}, button);
}

async function copy() {
  try {
    await navigator.clipboard.writeText(translation.value);
    $("copied").textContent = "Copied";
  } catch {
    // Pages served over plain HTTP from another machine get no clipboard.
    getSelection().selectAllChildren(translation);
    $("copied").textContent = "Selected, for you to copy";
  }
}

// Dictionary

const lookUp = live(
  "lookup",
  // A whole text tells its language better than one word does.
  () => ({ q: word.value, source: offers(from(), target.value) ? from() : source.value }),
  ({ translations, error }) => {
    const rows = translations ?? [];
    $("word-note").textContent = error?.message ?? (translations?.length === 0 ? "This word is not known." : "");
    $("dictionary").hidden = !rows.length;
    $("measure").textContent = rows.some(row => row.confidence !== null) ? "Confidence" : "Score";
    $("entries").replaceChildren(...rows.map(entry));
  },
);

function entry({ translation, confidence, score, given }) {
  const name = element("td", {}, element("bdi", { lang: target.value }, translation));
  if (given) name.append(element("small", {}, " from your dictionary"));
  const measure = element("td", {}, score?.toFixed(2) ?? "");
  if (confidence !== null) {
    const percent = element("span", {}, `${Math.round(100 * confidence)}%`);
    measure.replaceChildren(percent, element("meter", { value: confidence, ariaHidden: true }));
  }
  return element("tr", {}, name, measure);
}

function lookUpSelection() {
  const selected = text.value.slice(text.selectionStart, text.selectionEnd).trim();
  if (!/^\S{1,50}$/u.test(selected)) return;
  word.value = selected;
  lookUp(pause);
}

// Languages

function fill(select, choices, wanted) {
  select.replaceChildren(...choices.map(({ name, code }) => new Option(name, code)));
  if (choices.some(({ code }) => code === wanted)) select.value = wanted;
}

function showDirection() {
  $("swap").disabled = !offers(target.value, from());
  $("swap").title = $("swap").disabled ? "The other direction is not served" : "Swap languages (Alt+S)";
  $("warning").textContent = languageOf(from())?.warnings[target.value] ?? "";
  text.lang = word.lang = from() ?? "";
  translation.lang = target.value;
}

function refresh() {
  showDirection();
  translate();
  lookUp();
}

function chooseSource(code, wantedTarget) {
  source.value = code;
  const sources = code === "auto" ? languages : [languageOf(code)];
  const reached = languages.filter(other => sources.some(({ targets }) => targets.includes(other.code)));
  fill(target, reached, wantedTarget);
  refresh();
}

function swap() {
  if ($("swap").disabled) return;
  const current = $("result").ariaBusy !== "true" && translation.value; // else what was just typed is lost
  if (current) text.value = current;
  word.value = $("entries").querySelector("bdi")?.textContent ?? "";
  chooseSource(target.value, from());
}

async function start() {
  const [settings, served] = await Promise.all([ask("frontend/settings"), ask("languages")]);
  [languages, pause] = [served, settings.frontendTimeout];
  $("key-form").hidden = !settings.keyRequired;
  if (settings.keyRequired) $("key").focus();
  fill(source, [...languages.filter(({ targets }) => targets.length), { code: "auto", name: "Detect language" }]);

  text.oninput = () => translate(pause);
  text.onselect = lookUpSelection;
  word.oninput = () => lookUp(pause);
  source.onchange = () => chooseSource(source.value, target.value);
  target.onchange = refresh;
  $("swap").onclick = swap;
  $("copy").onclick = copy;
  $("clear").onclick = () => {
    text.value = "";
    text.focus();
    translate();
  };
  $("key-form").onsubmit = event => {
    event.preventDefault();
    key = $("key").value.trim();
    text.focus();
    refresh();
  };
  document.onkeydown = event => {
    // The key's own value is tested, since Alt and AltGr type letters on many keyboards.
    if (!event.altKey || event.ctrlKey || event.key.toLowerCase() !== "s") return;
    event.preventDefault();
    swap();
  };
  chooseSource(settings.language.source.code, settings.language.target.code);
}

start().catch(error => ($("error").textContent = error.message));
