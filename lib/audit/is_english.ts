import { termsOf } from "../text/terms.ts";

/** A word with a letter that English lacks, or one of the commonest of another language in Latin letters. */
const FOREIGN =
  /[^ -~]|^(?:der|die|das|und|nicht|ist|ein|eine|bitte|keine?|mit|el|la|los|las|que|por|para|una|en|de|le|les|des|une|pas|et|est|dans|em|uma|il|che|di|het|een|niet|nie|jest|och|att|yang|dan|bir|ve)$/;
const FOREIGN_SHARE = 0.1;

/** Whether a text seems to be in English. */
export function isEnglish(text: string): boolean {
  const terms = termsOf(text.slice(0, 2000).replace(/'\w+/g, ""));
  return terms.filter((term) => FOREIGN.test(term)).length <= FOREIGN_SHARE * terms.length;
}
