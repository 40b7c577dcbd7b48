// Saving a live call as a simulation.

import { downloaded, expect, plainTool, press, test, textResult } from './support.js';

test("a live call, saved with the view's own calls, replays with no server", async ({ open, render, page }) => {
  const tools = [plainTool('detail')];
  const oncalltool = (params) => textResult(`Live ${params.name}`, params.arguments);
  const asked = [{}, { day: 'Monday' }, { day: 'Monday', hour: 9 }].map((args) => ({
    name: 'detail',
    arguments: args,
  }));
  const live = await open({ simulation: null, tools, oncalltool });
  await live.run({ arguments: { city: 'Tromsø' }, userMessage: 'And up north?' });
  for (const params of asked) await live.app('callServerTool', params);

  const { name, bytes } = await downloaded(page, () => press(live, 'Save as a simulation'));
  await page.reload();
  const replay = await render({ simulation: JSON.parse(bytes), tools });

  expect(name).toBe('show.json');
  await expect(replay.element.locator('[part~=user-message]')).toHaveText('And up north?');
  expect(await replay.heard('toolinput')).toEqual([{ arguments: { city: 'Tromsø' } }]);
  expect(await replay.heard('toolresult')).toEqual([textResult('Live show', { city: 'Tromsø' })]);
  for (const params of asked) expect(await replay.app('callServerTool', params)).toEqual(oncalltool(params));
});
