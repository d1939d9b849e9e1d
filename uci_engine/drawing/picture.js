// A board that is only looked at.

import { svg } from "./dom.js";
import { drawCaptions, drawCover, drawDots, drawGround } from "./grounds.js";
import { isTurned, Layout } from "./layout.js";
import { Marks } from "./marks.js";
import { drawPocketSigns } from "./pieces.js";
import { Stage } from "./stage.js";

/**
 * With a label it has captions too.
 * @param {Scene} scene
 * @param {{last?: Gesture | null, better?: Gesture | null, arrows?: import("./marks.js").Arrow[], label?: string, bottom?: number, own?: number | null}} options
 */
export function picture(
  scene,
  { last = null, better = null, arrows = [], label = "", bottom, own } = {},
) {
  const layout = new Layout(scene, isTurned(scene, bottom), !label);
  const [marks, stage] = [new Marks(scene, layout), new Stage(layout)];
  stage.set(scene);
  const role = label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" };
  const element = svg(
    "svg",
    {
      class: `drawing on-${layout.look}`,
      viewBox: `0 0 ${layout.width} ${layout.height}`,
      ...role,
    },
    drawGround(scene, layout),
    drawPocketSigns(scene, layout),
    marks.underlay(last, scene.alerts),
    stage.element,
    drawCover(scene, layout),
    drawDots(scene, layout),
    drawCaptions(scene, layout, own),
    marks.overlay(label ? last : null, scene.winning),
    arrows.map((arrow) => marks.arrow(arrow)),
    better && marks.arrow({ gesture: better, kind: "hint" }),
  );
  element.style.setProperty("--aspect", `${layout.width / layout.height}`);
  return element;
}
