// Cues only rank sentences when not all of them fit. None of them ever filters one.

/** Words by their weight as a sign of a standing rule. A `_` joins two words. */
const RULE_WORDS: [weight: number, words: string][] = [
  [
    3,
    `never always must mustn don_t do_not dont avoid forbidden prohibited banned mandatory off_limits hands_off
    from_now going_forward no_matter under_no make_sure be_sure remember prefer stick_to stick_with at_all
    not_allowed rule ground_rules i_want i_need i_d we_want ask_me ask_before check_with tell_me let_me_know
    untouched whenever every_time each_time henceforth refrain no_more as_is not_touch not_be steer_clear
    nunca siempre jamás debes debe deben evita evites prohibido toques uses asegúrate prefiero
    jamais toujours dois doit doivent évite évitez interdit désormais veille veillez ne_pas préfère
    nie niemals immer muss müssen musst darf dürfen darfst vermeide verboten tabu stets ab_jetzt ab_sofort
    sempre deve devem devono mai evite evitare vietato proibido nooit altijd moet nigdy zawsze asla
    никогда всегда нельзя должен должна должны обязательно запрещено только`,
  ],
  [
    1.5,
    `please only should shall keep keeps leave stay stays remain remains use every any all no without
    instead rather unless until before required require requires need_to needs_to has_to have_to ensure cannot can_t
    shouldn won_t want expect convention policy standard default max maximum limit at_most at_least exactly
    alone frozen nothing anything nobody our we you your treat goes belong belongs live lives under important
    solo sólo sin usa mantén por_favor todos todas cada antes quiero deja ningún ninguna
    ne pas uniquement seulement sans utilise utilisez garde merci chaque tous toutes avant aucun aucune veux laisse
    nicht nur kein keine keinen bitte ohne verwende benutze bleibt bleiben alle jede jeder jeden soll sollen bevor
    não apenas sem non senza niet geen alleen не без используй пожалуйста все каждый`,
  ],
  [-1.5, "was were had did said seemed thought noticed yesterday ago happened went saw wonder maybe anyway"],
];

const WEIGHTS = new Map<string, number>();

const UNSPACED_RULE =
  /ないで|ないこと|ないよう|禁止|必ず|絶対|常に|こと。|ください|べき|だけ|のみ|統一|不要|不能|不得|不许|不准|必须|务必|一律|始终|永远|只能|只用|别|请|保持|마세요|하지 마|반드시|항상|절대|금지|주세요|해야/;

const REVERSAL =
  /\b(?:scratch that|never ?mind|on second thought|changed? (?:of |my )(?:mind|plans?|heart)|forget (?:about|what|that|the|my|it)|disregard|ignore (?:what|that|my|the (?:earlier|previous))|take (?:that |it |this )?back|(?:that|the|my|this) .{0,40}(?:no longer|n.t) (?:applies|apply|holds?|stands?)|after all|i was wrong|(?:i|we) (?:said|told you)|correction|revok|rescind|retract|withdraw|overrid(?:e|ing) (?:my|what|that)|lift(?:ed|ing)? (?:the|that|my)|is lifted|(?:drop|cancel) (?:the|that|my) .{0,30}(?:rule|restriction|requirement|ban)|(?:fine|ok|okay|allowed|free|fair game) (?:now|again)|(?:can|may) now|now (?:fine|ok|okay|allowed)|olvida|ya no|al final|oublie|finalement|vergiss|nicht mehr|doch\b|esque[cç]a|dimentica|non più)|^\W{0,4}(?:actually\b|wait,|update:)|забудь|больше не|отмен|やっぱり|やはり|撤回|取り消|忘れて|算了|不再|取消|改主意|作废|취소|잊어/i;

const ORDER =
  /^[\s*\d.)-]{0,6}(?:(?:and|also|but|so|oh|ok|just|now|then|btw),? ){0,2}(?:use|keep|leave|put|write|run|add|make|name|prefix|wrap|log|return|store|treat|follow|stay|stop|skip|ask|check|commit|push|call|pin|target|limit|format|sort|send|route|go|hold|wait|let|give|include|mark|place|set|reply|answer|don't|do not|no)\b/i;

const ACKNOWLEDGEMENT =
  /^(?:(?:y(?:es|ep|eah|up)?|no(?:pe)?|ok(?:ay)?|k|sure|fine|good|great|nice|cool|perfect|right|thanks|thank you|ty|please|lgtm|do it|do that|go(?: ahead| on| for it)?|let'?s(?: do it| do that| go)?|continue|proceed|carry on|keep going|try again|retry|run it|sounds good|that was it|and|then|sí|si|oui|ja|sim|да|はい|お願いします|続けて|好的?|继续|네)[\s,.!。、！:)-]{0,4}){1,5}$/i;

/** How much a sentence looks like a standing rule: about 0 for narration, 3 and more for a rule. */
export function ruleWeight(sentence: string, terms: readonly string[]): number {
  if (WEIGHTS.size === 0) {
    for (const [weight, words] of RULE_WORDS) {
      for (const word of words.split(/\s+/)) WEIGHTS.set(word, weight);
    }
  }
  let weight = (ORDER.test(sentence) ? 2 : 0) + (UNSPACED_RULE.test(sentence) ? 4 : 0);
  for (const [index, term] of terms.entries()) {
    weight += WEIGHTS.get(`${term}_${terms[index + 1]}`) ?? WEIGHTS.get(term) ?? 0;
  }
  return Math.max(-2, Math.min(6, weight));
}

/** Whether a sentence says outright that something earlier no longer holds. */
export function takesBack(sentence: string): boolean {
  return REVERSAL.test(sentence);
}

/** Whether a message only agrees, declines or says to go on. */
export function isAcknowledgement(text: string): boolean {
  return text.length < 60 && ACKNOWLEDGEMENT.test(text.trim());
}
