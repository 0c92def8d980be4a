#pragma once

#include <string_view>

namespace phenoproof {

inline constexpr std::string_view kHtmlStyle = R"(
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 1rem 1rem 4rem; max-width: 82rem; color: #1a1a1a; background: #fff;
  font: 16px/1.5 system-ui, Arial, sans-serif; overflow-wrap: anywhere; }
h1 { margin: .6rem 0 .2rem; font-size: 1.8rem; line-height: 1.2; }
h2 { margin: 2.2rem 0 .6rem; padding-top: .6rem; border-top: 2px solid #1a1a1a; font-size: 1.3rem; }
h3 { margin: 1.3rem 0 .3rem; font-size: 1.02rem; }
a { color: #40177a; }
nav a { margin-right: .8rem; white-space: nowrap; font-size: .9rem; }
p, ul, aside { max-width: 54rem; margin: .4rem 0; }
ul { padding-left: 1.2rem; }
li { margin: .25rem 0; }
aside { padding: .1rem 1rem .5rem; border-left: 4px solid #e69f00; background: #fff8e8; }
aside h3 { margin-top: .6rem; }
summary { margin: .5rem 0; cursor: pointer; font-weight: 600; }
.legend, figcaption { color: #5f6368; font-size: .82rem; }
.gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 22rem), 1fr)); gap: 1.6rem 2rem;
  margin: 1rem 0; }
figure { margin: 0; break-inside: avoid; }
figure.arranged { grid-column: 1 / -1; }
svg { display: block; width: 100%; height: auto; }
table { border-collapse: collapse; font-size: .85rem; font-variant-numeric: tabular-nums; }
.data th, .data td { min-width: min(6.5em, 8vw); padding: .2rem .7rem .2rem 0; text-align: left; vertical-align: top; }
.data th { border-bottom: 1px solid #1a1a1a; vertical-align: bottom; }
.data tr:not(.same) td { border-top: 1px solid #e0e0e0; }
.data tr.same td:first-child { color: #767b80; }
.grid { table-layout: fixed; width: min(100%, 12rem + var(--methods) * 9rem); }
.grid.many { width: min(100%, 14rem + var(--methods) * 2.2rem); }
.grid thead td { width: 27%; }
.grid.many thead td { width: 22%; }
.grid th { font-weight: 400; line-height: 1.2; }
.grid thead th { padding: .2rem 0; font-weight: 600; vertical-align: bottom; }
.grid tbody th { padding: .1rem .4rem; text-align: left; }
.grid .group th { padding: .6rem 0 .1rem; font-weight: 600; }
.grid tbody td { padding: .1rem 0; border: 1px solid #fff; text-align: center; }
.grid i, .key i { font-style: normal; }
.grid.many i { display: none; }
.grid.many thead span { display: inline-block; writing-mode: vertical-rl; transform: rotate(180deg);
  white-space: nowrap; font-weight: 400; line-height: 1; }
.key span { display: inline-block; margin: .1rem 0; padding: 0 .5rem; font-size: .82rem; }
.invariant { background: #a5dcd2; }
.within_noise { background: #dff2ee; }
.sensitive { background: #882255; color: #fff; }
.unstable { background: #f3d98b; }
.undetermined { background: #e3e3e3; }
.not_applicable { color: #767b80; }
.grid, .key, aside { print-color-adjust: exact; -webkit-print-color-adjust: exact; }
@media screen and (max-width: 44rem) {
  .data, .data tbody, .data tr { display: block; }
  .data thead, .data td:empty, .grid i { display: none; }
  .data tr { padding: .35rem 0; border-top: 1px solid #e0e0e0; }
  .data tr:not(.same) td, .data td { padding: 0; border: 0; }
  .data td:not(:empty) { display: inline-block; max-width: 100%; padding-right: .9rem; }
  .data td::before { content: attr(data-heading) " "; color: #5f6368; }
  .grid { font-size: .72rem; }
}
@media print {
  body { padding: 0; font-size: 10pt; }
  nav, figcaption a { display: none; }
  h2, h3, summary { break-after: avoid; }
  tr, li, .grid { break-inside: avoid; }
  table, .legend, figcaption { font-size: 7.5pt; }
  .data th, .data td { min-width: 5.8em; padding-right: .4em; }
  .gallery { display: block; }
  figure:not(.arranged) { display: inline-block; width: 47%; margin: 0 2% 1rem 0; vertical-align: top; }
  details::details-content { content-visibility: visible; }
}
)";

}  // namespace phenoproof
