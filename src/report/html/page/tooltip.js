// The one tooltip of the page.

/** It counts the changes, so that lines which come late can be dropped. */
let tooltipTurn = 0;

/**
 * Shows lines beside a point of the window, on the side that has room.
 * @param {number} x
 * @param {number} y
 * @param {Content[] | Promise<Content[]>} lines
 */
async function showTooltip(x, y, lines)
{
	const turn = ++tooltipTurn, content = await lines;
	if (turn !== tooltipTurn)
		return;
	const tooltip = byId("tooltip"), margin = 16;
	fill(tooltip, ...content);
	tooltip.hidden = false;
	const {clientWidth, clientHeight} = document.documentElement;
	const left = Math.min(x + margin, clientWidth - tooltip.offsetWidth - 4);
	const fitsBelow = y + margin + tooltip.offsetHeight < clientHeight;
	const top = fitsBelow ? y + margin : y - margin - tooltip.offsetHeight;
	tooltip.style.left = `${Math.max(4, left)}px`;
	tooltip.style.top = `${Math.max(4, top)}px`;
}

function hideTooltip()
{
	tooltipTurn++;
	byId("tooltip").hidden = true;
}

addEventListener("keydown", event => event.key === "Escape" && hideTooltip());
addEventListener("wheel", hideTooltip, {passive: true});
addEventListener("touchmove", hideTooltip, {passive: true});
