<?xml version="1.0" encoding="UTF-8"?>
<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<sitemap><loc>https://townfinder.example/sitemaps/columbus.xml</loc></sitemap>
<sitemap><loc>https://townfinder.example/sitemaps/dayton.xml</loc></sitemap>
<sitemap><loc>https://townfinder.example/sitemaps/toledo.xml</loc></sitemap>
<sitemap><loc>https://townfinder.example/sitemaps/akron.xml</loc></sitemap>
</sitemapindex>
