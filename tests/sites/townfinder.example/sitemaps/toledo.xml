<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>https://townfinder.example/toledo/restaurants/</loc></url>
<url><loc>https://townfinder.example/toledo/hotels/</loc></url>
<url><loc>https://townfinder.example/toledo/beauty-salons/</loc></url>
<url><loc>https://townfinder.example/toledo/car-repair/</loc></url>
<url><loc>https://townfinder.example/toledo/dentists/</loc></url>
<url><loc>https://townfinder.example/toledo/plumbers/</loc></url>
<url><loc>https://townfinder.example/toledo/lawyers/</loc></url>
<url><loc>https://townfinder.example/toledo/gyms/</loc></url>
<url><loc>https://townfinder.example/toledo/bakeries/</loc></url>
<url><loc>https://townfinder.example/toledo/florists/</loc></url>
</urlset>
