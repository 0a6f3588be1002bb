// What is said in the demo. The scripted model answers in the language that it is addressed in.

export const EN = {
  say: {
    brainstorm: 'Brainstorm ways to speed up price lookups',
    tidy: 'Tidy up the project',
    build: 'Add a cache to prices.js',
    bend: 'Make the prices look rounder',
    repair: 'What is 5 + 7?',
    cut: 'Write the release notes',
  },
  titles: {
    brainstorm: 'Faster price lookups',
    tidy: 'Tidy up',
    build: 'Price cache',
    bend: 'Rounder prices',
    repair: 'A sum',
    cut: 'Release notes',
  },
  steps: { look: 'Look around', rename: 'Rename a variable', test: 'Run the tests' },
  replies: {
    split: 'I made four directions, all asleep. Open the Brainstorm tab to explore them.',
    suggested: 'Those are the directions that I would explore.',
    handedOff: 'The new branch has its handoff.',
    reported: 'I have reported where this branch stands.',
    tried: 'Done. All tests pass.',
    built: 'The cache is in, and the tests pass.',
    refused: 'In Plan, I could read, my edit was refused, and the tests could not change your files.',
    unchecked: 'Done. The cache works.',
    checked: 'Now it is checked: the tests pass.',
    bent: 'Prices are rounded, and all tests pass.',
    sum: 'The sum is 12.',
    notes: 'The notes are written. The attempt that was cut short never ran.',
  },
  headings: {
    aim: 'Objective',
    summary: 'Summary',
    rejected: 'Rejected options',
    figures: 'Exact figures',
    open: 'Open questions',
  },
  known: 'A lookup takes 40 ms, and a page makes about 25.',
  /** By title: the aim, the finding, a rejected option, figures and an open question. */
  directions: {
    'In-process cache': [
      'Keep recent prices in memory, inside `createPrices`.',
      'A `Map` with a short lifetime removes most lookups and needs nothing new.',
      'No expiry: a price change would never show.',
      'Lifetime 30 s; about 2 MB for 20,000 products.',
      'Is a price that is 30 s old acceptable at checkout?',
    ],
    'Shared Redis cache': [
      'Share cached prices between all servers.',
      'Every server sees the same price, at the cost of one more service to run.',
      'Memcached: it cannot announce a change.',
      'Timeout 750 ms; a hit takes about 1 ms.',
      'Who would operate it?',
    ],
    'Batch the queries': [
      'Fetch all the prices of a page in one query.',
      'One query for each page is never stale, but every caller has to change.',
      'Batching by timer: it adds 10 ms to single lookups.',
      '25 queries become 1, of about 55 ms.',
      'How many callers are there?',
    ],
    'Precompute nightly': [
      'Build a price table once a night.',
      'Lookups become free, but prices can be a day old.',
      'Hourly rebuilds: each takes 9 minutes.',
      'Table size 4 MB.',
      'How often do prices change during the day?',
    ],
  },
  brief: `## Summary
Cache prices in process for 30 s. It removes most lookups with no new service.

## Rejected options
- A shared cache: one more service to run.
- No expiry: a price change would never show.

## Next action
Add the cache to \`createPrices\`, and run the tests.`,
  plan: `# Cache prices in process

1. Keep each price in a \`Map\` for 30 s, in \`prices.js\`.
2. Add a test of the cache.

## Checks

- \`node --test\``,
}

export const ZH = {
  say: {
    brainstorm: '头脑风暴：怎样加快价格查询',
    tidy: '整理一下这个项目',
    build: '给 prices.js 添加缓存',
    bend: '把价格改得更整一些',
    repair: '5 加 7 等于几？',
    cut: '编写发布说明',
  },
  titles: {
    brainstorm: '加快价格查询',
    tidy: '整理项目',
    build: '价格缓存',
    bend: '价格取整',
    repair: '求和',
    cut: '发布说明',
  },
  steps: { look: '查看项目', rename: '重命名变量', test: '运行测试' },
  replies: {
    split: '我拆出了四个方向，都在休眠。打开“头脑风暴”标签页即可探索。',
    suggested: '这些是我建议探索的方向。',
    handedOff: '新分支已有交接内容。',
    reported: '我已汇报这个分支的当前状态。',
    tried: '完成了，全部测试通过。',
    built: '缓存已加上，测试通过。',
    refused: '在 Plan 模式下，我可以读取，修改被拒绝了，测试也无法改动你的文件。',
    unchecked: '完成了，缓存可以用。',
    checked: '现在检查过了：测试通过。',
    bent: '价格已取整，全部测试通过。',
    sum: '和是 12。',
    notes: '发布说明已写好。被截断的那次尝试没有执行。',
  },
  headings: {
    aim: '目标',
    summary: '摘要',
    rejected: '否决的方案',
    figures: '确切数据',
    open: '待解决的问题',
  },
  known: '每次查询耗时 40 ms，每个页面约查询 25 次。',
  directions: {
    进程内缓存: [
      '在 `createPrices` 里把最近的价格留在内存中。',
      '一个有效期很短的 `Map` 就能省掉大部分查询，不需要引入新东西。',
      '永不过期：价格变动将永远不会显示。',
      '有效期 30 秒；2 万件商品约占 2 MB。',
      '结账时能接受 30 秒前的价格吗？',
    ],
    '共享 Redis 缓存': [
      '让所有服务器共用缓存的价格。',
      '各服务器看到的价格一致，代价是多运维一个服务。',
      'Memcached：无法通知变动。',
      '超时 750 ms；命中约需 1 ms。',
      '由谁来运维？',
    ],
    批量查询: [
      '用一次查询取回整个页面的价格。',
      '每页一次查询，数据不会过时，但所有调用方都要改。',
      '按定时器合批：单次查询会多等 10 ms。',
      '25 次查询变为 1 次，约 55 ms。',
      '一共有多少调用方？',
    ],
    每晚预计算: [
      '每晚生成一次价格表。',
      '查询几乎没有开销，但价格可能滞后一天。',
      '每小时重建：每次需要 9 分钟。',
      '价格表 4 MB。',
      '白天价格多久变动一次？',
    ],
  },
  brief: `## 摘要
在进程内把价格缓存 30 秒，不增加服务就能省掉大部分查询。

## 否决的方案
- 共享缓存：要多运维一个服务。
- 永不过期：价格变动将永远不会显示。

## 下一步
给 \`createPrices\` 加上缓存，然后运行测试。`,
  plan: `# 在进程内缓存价格

1. 在 \`prices.js\` 中用 \`Map\` 把每个价格保留 30 秒。
2. 为缓存添加测试。

## 检查

- \`node --test\``,
}
