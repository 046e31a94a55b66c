// In the brief, cues only rank sentences when not all of them fit: none of them ever filters one.

/** Words by their weight as a sign of a standing rule. A `_` joins two words. */
const RULE_WORDS: [weight: number, words: string][] = [
  [
    3,
    `never always must mustn don_t do_not dont avoid forbidden prohibited banned mandatory off_limits hands_off
    from_now going_forward no_matter under_no make_sure be_sure remember prefer stick_to stick_with at_all
    not_allowed rule i_want i_d we_want ask_me ask_before check_with tell_me
    untouched whenever every_time each_time henceforth refrain no_more as_is not_touch not_be steer_clear
    nunca siempre jamás debes debe deben evita evites prohibido toques uses asegúrate prefiero
    jamais toujours dois doit doivent évite évitez interdit désormais veille veillez ne_pas préfère
    nie niemals immer muss müssen musst darf dürfen darfst vermeide verboten tabu stets ab_jetzt ab_sofort
    sempre deve devem devono mai evite evitare vietato proibido nooit altijd moet nigdy zawsze asla
    никогда всегда нельзя должен должна должны обязательно запрещено только`,
  ],
  [
    2,
    `please should shall keep keeps leave stay stays remain remains every each without unless required require
    requires need_to needs_to has_to have_to ensure cannot can_t shouldn won_t want expect convention policy at_most
    at_least frozen nobody our my me us team treat belong belongs important hate dislike we_use we_don stop everywhere
    anywhere anything nothing ever counts supposed ought acceptable unacceptable allowed permitted approval sign_off
    solo sólo sin usa mantén por_favor todos todas cada antes quiero deja ningún ninguna
    ne pas uniquement seulement sans utilise utilisez garde merci chaque tous toutes avant aucun aucune veux laisse
    nicht nur kein keine keinen bitte ohne verwende benutze bleibt bleiben alle jede jeder jeden soll sollen bevor
    não apenas sem non senza niet geen alleen не без используй пожалуйста все каждый`,
  ],
  [
    1,
    "only use any all no instead rather until before default standard max maximum limit under we you your goes get gets",
  ],
  [-1, "this that these it its now here there then just also which because but found current currently"],
  [
    -2.5,
    `was were had did said seemed seems looks thought yesterday ago went saw wonder maybe probably anyway earlier
    already still i_ll i_m i_ve i_see i_think i_can i_found i_have let_me`,
  ],
];

const WEIGHTS = new Map<string, number>();
const OPENS_PAIR = new Set<string>();

const UNSPACED_RULE =
  /ないで|ないこと|ないよう|禁止|必ず|絶対|常に|こと。|ください|ほしい|原則|ルール|方針|约定|规则|原则|最多|每个|所有|원칙|규칙|앞으로|べき|だけ|のみ|統一|不要|不能|不得|不许|不准|必须|务必|一律|始终|永远|只能|只用|别|请|保持|마세요|하지 마|반드시|항상|절대|금지|주세요|해야/;

const REVERSAL =
  /\b(?:scratch that|never ?mind|on second thought|changed? (?:of |my )(?:mind|plans?|heart)|forget (?:about|what|that|the|my|it)|disregard|ignore (?:what|that|my|the (?:earlier|previous))|take (?:that |it |this )?back|(?:that|the|my|this) .{0,40}(?:no longer|n.t) (?:applies|apply|holds?|stands?)|after all|i was wrong|(?:i|we) (?:said|told you)|correction|revok|rescind|retract|withdraw|overrid(?:e|ing) (?:my|what|that)|lift(?:ed|ing)? (?:the|that|my)|is lifted|(?:drop|cancel) (?:the|that|my) .{0,30}(?:rule|restriction|requirement|ban)|(?:fine|ok|okay|allowed|free|fair game) (?:now|again)|(?:can|may) now|now (?:fine|ok|okay|allowed)|olvida|ya no|al final|oublie|finalement|vergiss|nicht mehr|doch\b|esque[cç]a|dimentica|non più)|^\W{0,4}(?:actually\b|wait,|update:)|забудь|больше не|отмен|やっぱり|やはり|撤回|取り消|忘れて|算了|不再|取消|改主意|作废|취소|잊어/i;

const CHANGE =
  /\b(?:now|no longer|any ?more|again|fine|welcome|feel free|go ahead|instead|dropped|switch(?:ed|ing)?|you (?:can|may)|needn.t|no need|ya|ahora|puedes|agora|pode|maintenant|désormais|plus|peux|jetzt|wieder|kannst|darfst|ora|puoi)\b|теперь|можно|можешь|もう|今後|これから|现在|可以|改|이제|괜찮/i;

const ORDER =
  /^[\s*\d.)-]{0,6}(?:(?:and|also|but|so|oh|ok|just|now|then|btw),? ){0,2}(?:use|keep|leave|put|write|run|add|make|name|prefix|wrap|log|return|store|treat|follow|stay|stop|skip|assume|prefer|pick|default|spell|document|update|test|import|pause|show|tell|ask|check|commit|push|call|pin|target|limit|format|sort|send|route|go|hold|wait|let|give|include|mark|place|set|reply|answer|never|always|avoid|don'?t|do not|no)\b/i;

const ACKNOWLEDGEMENT =
  /^(?:(?:y(?:es|ep|eah|up)?|no(?:pe)?|ok(?:ay)?|k|sure|fine|good|great|nice|cool|perfect|right|thanks|thank you|ty|please|lgtm|do it|do that|go(?: ahead| on| for it)?|let'?s(?: do it| do that| go)?|continue|proceed|carry on|keep going|try again|retry|run it|sounds good|that was it|and|then|sí|si|oui|ja|sim|да|はい|お願いします|続けて|好的?|继续|네)[\s,.!。、！:)-]{0,4}){1,5}$/i;

/** How much a sentence looks like a standing rule: about 0 for narration, 3 and more for a rule. */
export function ruleWeight(sentence: string, terms: readonly string[]): number {
  if (WEIGHTS.size === 0) {
    for (const [weight, words] of RULE_WORDS) {
      for (const word of words.split(/\s+/)) WEIGHTS.set(word, weight);
    }
    for (const word of WEIGHTS.keys()) {
      if (word.includes("_")) OPENS_PAIR.add(word.slice(0, word.indexOf("_")));
    }
  }
  let weight = (ORDER.test(sentence) ? 2 : 0) + (UNSPACED_RULE.test(sentence) ? 4 : 0);
  // A long sentence meets more cues by chance.
  const dilution = Math.sqrt(Math.max(1, terms.length / 14));
  for (const [index, term] of terms.entries()) {
    const pair = OPENS_PAIR.has(term) ? WEIGHTS.get(`${term}_${terms[index + 1]}`) : undefined;
    weight += (pair ?? WEIGHTS.get(term) ?? (term.length > 4 && term.endsWith("ed") ? -0.7 : 0)) / dilution;
  }
  return Math.max(-4, Math.min(6, weight));
}

/** Whether a sentence says outright that something earlier no longer holds. */
export function takesBack(sentence: string): boolean {
  return REVERSAL.test(sentence);
}

/** Whether a sentence sounds as if something has changed. Alone it proves little; about a rule's subject, it does. */
export function hintsAtChange(sentence: string): boolean {
  return CHANGE.test(sentence);
}

/** Whether a message only agrees, declines or says to go on. */
export function isAcknowledgement(text: string): boolean {
  return text.length < 60 && ACKNOWLEDGEMENT.test(text.trim());
}
