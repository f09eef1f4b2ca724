globalThis.all = (tool, args = {}) => {
  const items = [];
  for (let page = 1; ; page++) {
    const result = tool({ ...args, page });
    items.push(...result.items);
    if (!result.has_more) return items;
  }
};
globalThis.chunks = (list, n) => Array.from({ length: Math.ceil(list.length / n) }, (_, i) => list.slice(i * n, i * n + n));
globalThis.unique = (list) => [...new Set(list)];
globalThis.index = (list, field) => Object.fromEntries(list.map((record) => [record[field], record]));
globalThis.group = (list, field) => {
  const groups = Object.create(null);
  for (const record of list) {
    groups[record[field]] ??= [];
    groups[record[field]].push(record);
  }
  return groups;
};
